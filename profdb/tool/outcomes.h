/* What became of each record of a profile in the binaries.  */
#ifndef ARCPROF_TOOL_OUTCOMES_H
#define ARCPROF_TOOL_OUTCOMES_H

#include "profdb/profile/profile.h"
#include "profdb/profile/record.h"
#include "profdb/tool/binaries.h"

enum outcome {
    OUTCOME_EXACT,
    OUTCOME_MATCHED,
    OUTCOME_INSTRUMENTED,
    OUTCOME_SUPERSEDED, /* The binaries use the record of another body of this function.  */
    OUTCOME_GONE,       /* Its unit was built with the flags, and has no such function.  */
    OUTCOME_NOT_OFFERED
};

struct record_outcome {
    enum outcome outcome;
    double recovered; /* For OUTCOME_MATCHED.  */
    bool present;     /* The binaries have the function, with or without its profile.  */
    bool is_unedited; /* What it lost is due to other options than training's.  */
};

/* Of the record's weight, from 0 to 1.  */
static inline double outcome_applied(const struct record_outcome *found)
{
    return found->outcome == OUTCOME_MATCHED ? found->recovered : found->outcome == OUTCOME_EXACT;
}

const char *outcome_name(const struct record_outcome *found);

/* One for each record of PROFILE, which is in the canonical order.  From the heap.  */
struct record_outcome *find_outcomes(const struct profile *profile, struct binaries *binaries);

/* After that: the outcome of a late record, which is used as it is or not at all.  */
struct record_outcome late_outcome(const struct binaries *binaries, const struct record *record);

#endif
