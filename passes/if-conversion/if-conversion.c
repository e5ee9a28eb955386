/* A conditional move runs both arms and waits for the condition.  A branch runs one, and pays when
   it is mispredicted.  GCC knows only "almost certain" and "other"; here the price of a branch
   follows its measured bias, as in Mahlke and others, "Effective compiler support for predicated
   execution using the hyperblock" (1992).  Everything is in instructions.  */
#include "passes/if-conversion/if-conversion.h"

#include "passes/cost-model.h"

#include <math.h>

/* Mispredictions for each time that the rarer arm runs: 1 on random data, and 0 on a pattern.  */
static const double missed_share = 0.8;
/* Cycles, beyond those of working out the condition.  */
static const double miss_penalty = 16;
static const double instructions_per_cycle = 3;
/* A rarer arm is mostly a special case, which the processor either learns or seldom meets.  */
static const double least_share = 0.03;

const char *if_conversion_refusal(const struct hammock_facts *hammock, uint64_t effective_weight)
{
    double rarer = fmin(hammock->shares[0], hammock->shares[1]);
    if (rarer < least_share)
        return "it is too biased";
    double branch =
        1 + missed_share * rarer * (miss_penalty + hammock->recurrence) * instructions_per_cycle;
    double wasted = hammock->sizes[0] * hammock->shares[1] + hammock->sizes[1] * hammock->shares[0];
    double waiting = fmax(0, hammock->recurrence * instructions_per_cycle - hammock->trip_size);
    double saving = branch - wasted - hammock->moves;
    if (saving <= 0)
        return "its arms are too long";
    if (saving <= waiting)
        return "the loop would wait for the moves";
    struct cost_benefit estimate = {(saving - waiting) * (double)hammock->count, hammock->moves, 0};
    return is_profitable(&estimate, effective_weight) ? NULL : "it does not run enough";
}
