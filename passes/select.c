/* A conditional move runs both arms and waits for the condition.  A branch runs one, and pays when
   it is mispredicted.  GCC knows only "almost certain" and "other"; here the price of a branch
   follows its measured bias, as in Mahlke and others, "Effective compiler support for predicated
   execution using the hyperblock" (1992).  Everything is in instructions.  */
#include "passes/select.h"

#include "passes/worth.h"

#include <math.h>

/* Mispredictions for each time that the rarer arm runs: 1 on random data, and 0 on a pattern.  */
static const double missed_share = 0.8;
/* Cycles, beyond those of working out the condition.  */
static const double miss_penalty = 16;
static const double instructions_per_cycle = 3;
/* A rarer arm is mostly a special case, which the processor either learns or seldom meets.  */
static const double least_share = 0.03;

const char *select_refusal(const struct choice_facts *choice, uint64_t profile_weight)
{
    double rarer = fmin(choice->shares[0], choice->shares[1]);
    if (rarer < least_share)
        return "it is too biased";
    double branch =
        1 + missed_share * rarer * (miss_penalty + choice->recurrence) * instructions_per_cycle;
    double wasted = choice->sizes[0] * choice->shares[1] + choice->sizes[1] * choice->shares[0];
    double waiting = fmax(0, choice->recurrence * instructions_per_cycle - choice->trip_size);
    double saving = branch - wasted - choice->moves;
    if (saving <= 0)
        return "its arms are too long";
    if (saving <= waiting)
        return "the loop would wait for the moves";
    struct offer offer = {(saving - waiting) * (double)choice->count, choice->moves, 0};
    return offer_pays(&offer, profile_weight) ? NULL : "it does not run enough";
}
