/* Call-chain clustering, or C³, from Ottoni and Maher, "Optimizing function placement for
   large-scale data-center applications" (2017).

   Each function in turn has its cluster put after that of its commonest caller, since a call lies
   nearer to the end of its caller than to the start.  As in lld, the functions go by density rather
   than by weight, and the limits are lld's.

   The cost is that of sorting the functions.  */
#include "profdb/base/compare.h"
#include "profdb/order/call-order.h"
#include "profdb/order/clusters.h"

#include <libiberty.h>
#include <stdlib.h>

/* Bytes.  Beyond this, being in one cluster brings two functions no closer in any cache.  */
static const int64_t greatest_cluster = 1 << 20;
/* How many times thinner a merge may make the caller's cluster.  */
static const double greatest_dilution = 8;
/* A caller that makes no more than this share of a function's calls does not draw it.  */
static const double least_share = 0.1;

struct candidate {
    double density, calls;
    uint64_t most_calls;
    uint32_t node, caller;
};

static int densest_first(const void *left, const void *right)
{
    const struct candidate *a = left, *b = right;
    return a->density != b->density ? ORDER(b->density, a->density) : ORDER(a->node, b->node);
}

static bool may_follow(const struct cluster *caller, const struct cluster *callee)
{
    int64_t size = caller->size + callee->size;
    double density = (caller->weight + callee->weight) / (double)size;
    return caller != callee && size <= greatest_cluster &&
           density * greatest_dilution >= cluster_density(caller);
}

void cluster_by_c3(struct clusters *clusters)
{
    const struct call_graph *graph = clusters->graph;
    struct candidate *candidates = XNEWVEC(struct candidate, graph->n_nodes);
    for (uint32_t n = 0; n < graph->n_nodes; n++)
        candidates[n] = (struct candidate){cluster_density(&clusters->of[n]), 0, 0, n, n};
    for (const struct call_arc *arc = graph->arcs; arc < graph->arcs + graph->n_arcs; arc++) {
        struct candidate *callee = &candidates[arc->callee];
        callee->calls += (double)arc->count;
        if (arc->count > callee->most_calls) {
            callee->most_calls = arc->count;
            callee->caller = arc->caller;
        }
    }
    qsort(candidates, graph->n_nodes, sizeof *candidates, densest_first);

    for (const struct candidate *next = candidates; next < candidates + graph->n_nodes; next++) {
        struct merge merge = {clusters->members[next->caller].cluster,
                              clusters->members[next->node].cluster, false, false};
        if ((double)next->most_calls > least_share * next->calls &&
            may_follow(&clusters->of[merge.first], &clusters->of[merge.second]))
            clusters_merge(clusters, merge);
    }
    free(candidates);
}
