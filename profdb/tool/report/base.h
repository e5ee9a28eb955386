/* The profile that a report compares its own with.  */
#ifndef ARCPROF_TOOL_REPORT_BASE_H
#define ARCPROF_TOOL_REPORT_BASE_H

#include "profdb/profile/profile.h"
#include "profdb/tool/view/listing.h"
#include "profdb/tool/view/sources.h"

struct counterpart {
    const struct listed_function *function; /* In the base; may be null.  */
    double moved;                           /* As in arcprof diff.  */
};

struct base {
    const char *title;
    struct listing listing;
    uint64_t weight;
    double overlap;
    struct counterpart *counterparts; /* For each of the report's functions.  */
    bool *is_paired;                  /* For each of its own.  */
};

struct base base_of(const char *title, const struct profile *profile, const struct listing *other,
                    struct sources *sources);
void base_free(struct base *base);

#endif
