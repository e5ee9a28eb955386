/* "Closest is best", from Pettis and Hansen, "Profile guided code positioning" (1990).

   The two clusters with the most calls between them, in either direction, are merged.  Each is
   reversed if that brings the two functions of their heaviest arc closer together.

   The cost is near-linear.  */
#include "profdb/order/call-order.h"
#include "profdb/order/clusters.h"

/* The bytes of NODE's cluster that lie after it, less those that lie before.  */
static int64_t lean(const struct clusters *clusters, uint32_t node)
{
    int64_t before = clusters_offset(clusters, node);
    int64_t size = clusters->of[clusters->members[node].cluster].size;
    return size - clusters->graph->nodes[node].size - 2 * before;
}

static double gain_of(const struct clusters *clusters, const struct cluster_edge *edge,
                      struct merge *merge)
{
    const struct call_arc *arc = &clusters->graph->arcs[edge->heaviest];
    *merge = (struct merge){clusters->members[arc->caller].cluster,
                            clusters->members[arc->callee].cluster, lean(clusters, arc->caller) > 0,
                            lean(clusters, arc->callee) < 0};
    return edge->count;
}

void cluster_by_ph(struct clusters *clusters)
{
    clusters_merge_greedily(clusters, gain_of);
}
