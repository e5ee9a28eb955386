/* Counter placement: the fewest counters, in the coldest places, that fix every count.  */
#ifndef ARCPROF_COUNTERS_PLACEMENT_H
#define ARCPROF_COUNTERS_PLACEMENT_H

#include "profdb/graph/graph.h"

/* Counter I measures link links[I] of the graph's network (network.h).  */
struct plan {
    uint32_t n_counters;
    uint32_t *links;
};

enum location_kind {
    AT_BLOCK_START,
    AT_BLOCK_END,
    AT_TRANSITION /* A new block on an arc.  */
};

/* Where a counter's code goes.  */
struct counter_location {
    enum location_kind kind;
    uint32_t index; /* The block, or the arc of a transition.  */
};

/* Opens one block in each region that cannot reach the exit, since only a kill or a signal ends
   such a loop.  */
void open_dead_ends(struct graph *graph);

/* Does that, and chooses the counters of GRAPH, whose counts are the expected frequencies.  */
void plan_counters(struct plan *plan, struct graph *graph);
/* The same with a counter in each block.  */
void plan_block_counters(struct plan *plan, struct graph *graph);
void plan_free(struct plan *plan);

struct counter_location plan_location(const struct graph *graph, const struct adjacency *adjacency,
                                      uint32_t link);

#endif
