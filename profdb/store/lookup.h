/* Finding the record of each function of a unit, across edits and renames (doc/identity.md).  */
#ifndef ARCPROF_STORE_LOOKUP_H
#define ARCPROF_STORE_LOOKUP_H

#include "profdb/profile/record.h"
#include "profdb/store/renames.h"

enum verdict {
    VERDICT_UNKNOWN, /* The profile has nothing for it.  */
    VERDICT_STALE,   /* Its own source has changed.  */
    VERDICT_INLINED, /* Its source is the same, but early inlining gave it another graph.  */
    VERDICT_EXACT
};

struct finding {
    enum verdict verdict;
    struct record record; /* The caller frees it, and OTHER_UNITS.  */
    /* Of the same function in other releases of its unit, whose counts RECORD includes.  */
    uint64_t *other_units;
    size_t n_other_units;
};

/* Fills a finding for each of FUNCTIONS, which are records without counts.  Check
   RENAMES->error afterwards.  */
void lookup_functions(struct renames *renames, const struct record *functions, size_t n_functions,
                      struct finding *findings);

/* The present definition of INLINEE of RECORD if it has been edited since, else null.  */
struct definition *lookup_edited_inlinee(struct renames *renames, const struct record *record,
                                         const struct inlinee *inlinee);

#endif
