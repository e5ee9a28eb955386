/* Choosing the values that an indirect call, a division or a copy is to be tested for.  */
#ifndef ARCPROF_PASSES_PROMOTE_PROMOTE_H
#define ARCPROF_PASSES_PROMOTE_PROMOTE_H

#include "profdb/profile/values.h"

enum {
    PROMOTION_LIMIT = 3
};

struct promotion {
    uint64_t value;
    double share; /* Of all the site's executions.  */
};

/* Fills CHOSEN in the order of testing, for a site that runs EXECUTIONS times, and returns how
   many there are.  For a remainder, the value is an enum arcprof_shortcut.  */
unsigned choose_promotions(const struct value_site *site, uint64_t executions,
                           uint64_t effective_weight, struct promotion *chosen);

/* Whether one would, for a value that was just usual enough.  */
bool promotion_would_pay(const struct value_site *site, uint64_t executions,
                         uint64_t effective_weight);

#endif
