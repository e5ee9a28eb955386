/* Minimum-cost flow by the network simplex method.  */
#ifndef ARCPROF_INFER_SIMPLEX_H
#define ARCPROF_INFER_SIMPLEX_H

#include <stdbool.h>
#include <stdint.h>

/* A signed sum of 64-bit flows.  */
__extension__ typedef __int128 simplex_amount;

struct simplex_edge {
    uint32_t from, to;
    /* For each unit, of either sign.  The magnitudes along any path must sum to under 2^59.  */
    int64_t cost;
    uint64_t capacity; /* At least 1.  */
    uint64_t flow;     /* On entry, a first guess: either 0 or the capacity.  */
};

/* Finds the cheapest flows that take SUPPLY[N] out of each node N, given that some flows do.
   Node 0 is the root of the search, and its supply is whatever the others need.  */
void simplex_solve(struct simplex_edge *edges, uint32_t n_edges, const simplex_amount *supply,
                   uint32_t n_nodes);

#endif
