/* Hot/cold splitting, after the "fluff" of Pettis and Hansen, "Profile guided code positioning"
   (1990).  They move the blocks that never ran.  Here those that rarely ran go too, if the function
   is hot enough for its size to matter.

   A rare block stays if it lies on the busiest way from the entry to one that stays, as does the
   start of a function that is called once and then loops.  Those ways form a spanning tree, which
   Prim's method finds in near-linear time.  */
#include "passes/split/split.h"

#include <fibheap.h>
#include <libiberty.h>
#include <limits.h>
#include <stdlib.h>

/* A block is rare if it has less than this share of the profile's weight.  */
static const double rare_weight = 5e-6;
/* A block that runs costs another page where it goes.  That pays only in a function whose busiest
   block has this share.  */
static const double busy_weight = 1e-2;

static bool is_rare(uint64_t count, uint64_t busiest, uint64_t profile_weight)
{
    return count == 0 || ((double)count < rare_weight * (double)profile_weight &&
                          (double)busiest >= busy_weight * (double)profile_weight);
}

/* For each block: the one before it on the busiest way there, or GRAPH_NONE.  */
static uint32_t *find_busiest_ways(const struct graph *graph)
{
    uint32_t *before = XNEWVEC(uint32_t, graph->n_blocks);
    for (uint32_t b = 0; b < graph->n_blocks; b++)
        before[b] = GRAPH_NONE;
    struct adjacency adjacency;
    adjacency_init(&adjacency, graph);
    fibheap_t frontier = fibheap_new();
    for (struct arc *arc = graph->arcs; arc; arc = fibheap_extract_min(frontier)) {
        if (before[arc->to] != GRAPH_NONE)
            continue;
        before[arc->to] = arc->from;
        for (uint32_t a = adjacency.first_out[arc->to]; a < adjacency.first_out[arc->to + 1]; a++) {
            uint64_t count = graph->arcs[a].count;
            fibheap_insert(frontier, count < LONG_MAX ? -(long)count : -LONG_MAX, &graph->arcs[a]);
        }
    }
    fibheap_delete(frontier);
    adjacency_free(&adjacency);
    return before;
}

void split_choose(const struct graph *graph, uint64_t profile_weight, bool *cold)
{
    uint64_t busiest = 0;
    for (uint32_t b = GRAPH_FIRST_BLOCK; b < graph->n_blocks; b++)
        busiest = graph->blocks[b].count > busiest ? graph->blocks[b].count : busiest;
    for (uint32_t b = 0; b < graph->n_blocks; b++)
        cold[b] = b >= GRAPH_FIRST_BLOCK && b != graph->arcs[0].to &&
                  is_rare(graph->blocks[b].count, busiest, profile_weight);

    uint32_t *before = find_busiest_ways(graph);
    for (uint32_t b = GRAPH_FIRST_BLOCK; b < graph->n_blocks; b++)
        for (uint32_t way = before[b]; !cold[b] && way != GRAPH_NONE && cold[way];
             way = before[way])
            cold[way] = false;
    free(before);
}
