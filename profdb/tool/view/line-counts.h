/* How often one copy of a line ran.  */
#ifndef ARCPROF_TOOL_VIEW_LINE_COUNTS_H
#define ARCPROF_TOOL_VIEW_LINE_COUNTS_H

#include "profdb/graph/graph.h"
#include "profdb/graph/loops.h"
#include "profdb/profile/line-spans.h"
#include "profdb/profile/record.h"

/* Starts zeroed, but for RECORD.  The rest is found when it is first needed.  */
struct line_counter {
    const struct record *record;
    struct adjacency adjacency;
    struct loop_nest nest;
    uint32_t *visits, *stack, n_searches;
    bool knows_leaks;
    uint64_t leaks;
};

struct line_count {
    enum {
        LINE_HAS_NO_CODE,
        LINE_IS_COUNTED,
        LINE_IS_UNKNOWN /* It ran at least COUNT times.  */
    } state;
    uint64_t count;
};

/* Of the line whose marks start at *NEXT, which is moved past them.  */
struct line_count count_line(struct line_counter *counter, const struct mark **next,
                             const struct mark *end);

/* Of the line that declares the function.  */
struct line_count count_first_line(struct line_counter *counter, const struct line_span *span);

void line_counter_free(struct line_counter *counter);

#endif
