/* Choosing between a branch and conditional moves.  */
#ifndef ARCPROF_SELECT_H
#define ARCPROF_SELECT_H

#include <stdint.h>

/* A branch whose two arms only compute values.  Sizes are in instructions.  */
struct choice_facts {
    uint64_t count;
    double shares[2], sizes[2]; /* Of each arm.  */
    double moves;               /* The size of what would pick the values.  */
    /* Cycles from the values to the branch on the next trip round a loop, if it depends on them. */
    double recurrence;
    double trip_size; /* Of that loop.  */
};

/* Returns null if conditional moves would be faster, else why not.  */
const char *select_refusal(const struct choice_facts *choice, uint64_t profile_weight);

#endif
