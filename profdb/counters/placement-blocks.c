/* mode=node: a counter in each block.  Block counts do not always fix the arcs', and the solver
   then takes some flow that fits them.  */
#include "profdb/counters/placement.h"
#include "profdb/graph/graph.h"

#include <libiberty.h>

void plan_block_counters(struct plan *plan, struct graph *graph)
{
    open_dead_ends(graph);
    *plan = (struct plan){0, XNEWVEC(uint32_t, graph->n_arcs + graph->n_blocks)};
    /* The entry arc is counted unless its block's counter would be the same.  */
    bool is_reentered = graph->blocks[graph->arcs[0].to].flags & BLOCK_OPEN_START;
    for (uint32_t a = 1; a < graph->n_arcs; a++)
        is_reentered |= graph->arcs[a].to == graph->arcs[0].to;
    /* A block with no room for a counter is counted on its arcs.  */
    for (uint32_t a = 0; a < graph->n_arcs; a++) {
        const struct arc *arc = &graph->arcs[a];
        bool touches_sealed =
            (graph->blocks[arc->from].flags | graph->blocks[arc->to].flags) & BLOCK_SEALED;
        if ((a == 0 && is_reentered) || (touches_sealed && !(arc->flags & ARC_UNSPLITTABLE)))
            plan->links[plan->n_counters++] = a;
    }
    for (uint32_t b = GRAPH_FIRST_BLOCK; b < graph->n_blocks; b++)
        if (!(graph->blocks[b].flags & BLOCK_SEALED))
            plan->links[plan->n_counters++] = graph->n_arcs + b;
}
