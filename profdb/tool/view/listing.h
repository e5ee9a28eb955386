/* A profile's functions as a reader of the source knows them: each with the copies that early
   inlining made of it, and with those that are left only as such copies.  */
#ifndef ARCPROF_TOOL_VIEW_LISTING_H
#define ARCPROF_TOOL_VIEW_LISTING_H

#include "profdb/profile/line-spans.h"
#include "profdb/profile/profile.h"
#include "profdb/tool/view/margins.h"
#include "profdb/tool/view/sources.h"

#define NO_FUNCTION SIZE_MAX

struct listed_function {
    const struct record *record; /* Null if it was only inlined.  */
    char *name;                  /* Else null.  */
    const char *file;            /* As it is recorded.  */
    struct place place;
    uint32_t trained_first, n_lines;
    uint64_t inlined_entries;
    struct margin *margins; /* Of all its copies; null if its source was not found.  */
};

struct listed_record {
    struct line_spans spans;
    size_t *functions; /* Whose text each line span is; NO_FUNCTION if that was not found.  */
};

/* The first functions are those of the records, in their order.  */
struct listing {
    const struct profile *profile;
    struct listed_record *records;
    size_t count;
    struct listed_function *functions;
    struct lost_sources lost;
};

struct listing listing_of(const struct profile *profile, struct sources *sources);
void listing_free(struct listing *listing);

/* How often it was called, or began as an inlined copy.  */
uint64_t listed_entries(const struct listed_function *function);

/* The line that declares it: where that is now, if its source was found.  */
uint32_t listed_line(const struct listed_function *function);

/* How often an inlined CALL of RECORD was made.  */
uint64_t inlined_call_count(const struct record *record, const struct call_mark *call);

/* A line of one of the functions, as it is numbered now; or 0.  */
struct listed_line {
    size_t function;
    uint32_t line;
};

/* Of a row of a record's line span.  If that has no place, the function is the record's.  */
struct listed_line listed_line_at(const struct listing *listing, size_t record, uint32_t span,
                                  uint32_t row);

#endif
