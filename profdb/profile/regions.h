/* The order of a whole program's functions: by region, and within each by the call graph.  */
#ifndef ARCPROF_PROFILE_REGIONS_H
#define ARCPROF_PROFILE_REGIONS_H

#include "profdb/order/call-order.h"
#include "profdb/profile/calls.h"
#include "profdb/profile/profile.h"

/* In the order in which they lie.  Code that never ran is in none.  */
enum region {
    REGION_HOT,
    REGION_LUKEWARM,
    REGION_START_UP,
    REGION_RARE, /* Cold parts, and bodies whose calls were all inlined.  Only a compile knows. */
    REGION_MIXED /* In a large program, the first two as one.  It lies where the hot one would.  */
};

extern const char *const region_names[];

enum {
    RANK_BITS = 20,
    GREATEST_RANK = (1 << RANK_BITS) - 1 /* All later functions share it.  */
};

/* A function's place, as the merged file keeps it.  */
struct ranking {
    enum region region;
    uint32_t ranks[N_ORDER_ALGORITHMS]; /* Among all the functions that ran.  */
};

/* For each node.  From the heap.  */
enum region *regions_assign(const struct calls *calls, const struct profile *profile);

/* Lists every node in ORDER.  */
void regions_order(const struct calls *calls, const enum region *regions,
                   enum order_algorithm algorithm, uint32_t *order);

/* For each node.  From the heap.  */
struct ranking *regions_rank(const struct calls *calls, const struct profile *profile);

uint64_t ranking_pack(struct ranking ranking);
struct ranking ranking_unpack(uint64_t word);

#endif
