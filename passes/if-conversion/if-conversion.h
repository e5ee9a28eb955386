/* Choosing between a branch and conditional moves.  */
#ifndef ARCPROF_PASSES_IF_CONVERSION_IF_CONVERSION_H
#define ARCPROF_PASSES_IF_CONVERSION_IF_CONVERSION_H

#include <stdint.h>

/* A branch whose two arms only compute values.  Sizes are in instructions.  */
struct hammock_facts {
    uint64_t count;
    double shares[2], sizes[2]; /* Of each arm.  */
    double moves;               /* The size of what would pick the values.  */
    /* Cycles from the values to the branch on the next trip round a loop, if it depends on them. */
    double recurrence;
    double trip_size; /* Of that loop.  */
};

/* Returns null if conditional moves would be faster, else why not.  */
const char *if_conversion_refusal(const struct hammock_facts *hammock, uint64_t effective_weight);

#endif
