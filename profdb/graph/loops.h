/* The order of a graph's blocks, and the loops that its arcs enter and leave.  */
#ifndef ARCPROF_GRAPH_LOOPS_H
#define ARCPROF_GRAPH_LOOPS_H

#include "profdb/graph/graph.h"

/* A loop is named by its header: the target of the arcs that go back in the order.  */
struct loop_nest {
    uint32_t *order; /* Every block, in reverse postorder.  */
    uint32_t *rank;  /* For each block: its place in that order.  */
    bool *is_header; /* For each block.  */
    /* For each arc: the outermost loop that it enters, and that it leaves; or GRAPH_NONE.  */
    uint32_t *entered, *left;
};

void loop_nest_init(struct loop_nest *nest, const struct graph *graph,
                    const struct adjacency *adjacency);
void loop_nest_free(struct loop_nest *nest);

static inline bool loop_nest_goes_back(const struct loop_nest *nest, const struct arc *arc)
{
    return nest->rank[arc->to] <= nest->rank[arc->from];
}

#endif
