/* What a profile says of each line of source.  */
#ifndef ARCPROF_TOOL_VIEW_MARGINS_H
#define ARCPROF_TOOL_VIEW_MARGINS_H

#include "profdb/profile/line-spans.h"
#include "profdb/profile/record.h"
#include "profdb/profile/values.h"
#include "profdb/store/folder.h"
#include "profdb/tool/function-index.h"
#include "profdb/tool/view/line-counts.h"

/* One way out of a test, summed over the copies that have it.  */
struct way {
    uint32_t test;   /* Among those of the line.  */
    uint32_t target; /* A line, or 0 if the function returns.  */
    uint32_t twin;   /* Among the test's ways to that line.  */
    uint64_t count;
};

/* Starts zeroed.  */
struct margin {
    bool is_code, is_estimated;
    bool is_partial; /* COUNT lacks a copy that ran, and for which nothing tells it.  */
    uint64_t count;
    uint32_t n_ways;
    struct way *ways;                /* In the order of their fields.  */
    const struct value_site **sites; /* The busiest of each kind, or each argument.  */
    uint32_t n_sites;
};

static inline bool margin_has_count(const struct margin *margin)
{
    return margin->is_code && !margin->is_partial;
}

/* Adds one line span of the counter's record, which now starts at line FIRST.  ROWS are those of
 * its lines.  */
void margins_add(struct margin *rows, struct line_counter *counter, const struct line_span *span,
                 uint32_t first);
void margins_free(struct margin *margins, uint32_t count);

/* Where the test whose ways start at FIRST ends.  */
uint32_t end_of_test(const struct margin *margin, uint32_t first);
/* From the heap.  Null if the test never ran.  */
char *describe_test(const struct way *ways, uint32_t n_ways);

/* Adds a phrase for each of the line's branches and dominant values.  */
void margin_notes(const struct margin *margin, const struct function_index *index,
                  struct paths *notes);

#endif
