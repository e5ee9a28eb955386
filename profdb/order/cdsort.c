/* Cache-directed sort, as in BOLT and lld, and with their constants.

   A merge's gain is what it does for two models of a cache.  One rewards short calls.  The other
   takes the cache to hold a few entries of code, and an entry to miss if none of the last few
   fetches was from it, so it rewards keeping dense code apart from thin.  The gain is for each
   byte of the smaller cluster, so that small functions settle first.

   A call is taken to be in the middle of its caller.  The limit on a cluster keeps the cost
   near-linear.  */
#include "profdb/order/call-order.h"
#include "profdb/order/clusters.h"

#include <math.h>

/* The entries are 2 to this power, so that no result depends on the library's pow.  */
static const unsigned entries_log2 = 4;
static const double entry_bytes = 2048;
/* Of the second model against the first.  */
static const double miss_weight = 0.25;
static const uint32_t most_members = 512;

/* The distance to the power of minus a quarter.  */
static double nearness(double bytes)
{
    return 1 / sqrt(sqrt(bytes < 1 ? 1 : bytes));
}

static double misses(const struct clusters *clusters, double weight, int64_t size)
{
    double elsewhere = 1 - weight / (double)size * entry_bytes / clusters->all_weight;
    if (!(elsewhere > 0))
        return 0;
    for (unsigned i = 0; i < entries_log2; i++)
        elsewhere *= elsewhere;
    return weight * elsewhere;
}

/* Of the edge's calls, if its cluster FIRST comes first.  */
static double nearness_of_calls(const struct clusters *clusters, const struct cluster_edge *edge,
                                uint32_t first)
{
    const struct call_graph *graph = clusters->graph;
    double sum = 0;
    for (size_t a = edge->first_arc; a != SIZE_MAX; a = edge->next_arc[a]) {
        const struct call_arc *arc = &graph->arcs[a];
        int64_t call = clusters_offset(clusters, arc->caller) + graph->nodes[arc->caller].size / 2;
        int64_t target = clusters_offset(clusters, arc->callee);
        *(clusters->members[arc->caller].cluster == first ? &target : &call) +=
            clusters->of[first].size;
        sum += (double)arc->count * nearness(fabs((double)(target - call)));
    }
    return sum;
}

static double gain_of(const struct clusters *clusters, const struct cluster_edge *edge,
                      struct merge *merge)
{
    const uint32_t *ends = edge->ends;
    const struct cluster *a = &clusters->of[ends[0]], *b = &clusters->of[ends[1]];
    if (a->n_members + b->n_members > most_members)
        return 0;
    double forward = nearness_of_calls(clusters, edge, ends[0]);
    double backward = nearness_of_calls(clusters, edge, ends[1]);
    bool swaps = backward > forward;
    *merge = (struct merge){ends[swaps], ends[!swaps], false, false};

    double nearer = (swaps ? backward : forward) - edge->count * nearness(clusters->all_size);
    double fewer_misses = misses(clusters, a->weight, a->size) +
                          misses(clusters, b->weight, b->size) -
                          misses(clusters, a->weight + b->weight, a->size + b->size);
    return (nearer + miss_weight * fewer_misses) / (double)(a->size < b->size ? a->size : b->size);
}

void cluster_by_cdsort(struct clusters *clusters)
{
    clusters_merge_greedily(clusters, gain_of);
}
