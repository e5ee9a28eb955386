/* Merging moves the members of the lesser cluster onto the other's axis, so each function moves a
   logarithmic number of times.  */
#include "profdb/order/clusters.h"

#include "profdb/base/compare.h"
#include "profdb/graph/graph.h"

#include <libiberty.h>
#include <stdlib.h>

void clusters_init(struct clusters *clusters, const struct call_graph *graph)
{
    *clusters = (struct clusters){graph, XNEWVEC(struct cluster, graph->n_nodes),
                                  XNEWVEC(struct member, graph->n_nodes), 0, 0};
    for (uint32_t n = 0; n < graph->n_nodes; n++) {
        clusters->of[n] = (struct cluster){(double)graph->nodes[n].weight, graph->nodes[n].size,
                                           .n_members = 1, .last_member = n};
        clusters->members[n] = (struct member){n, GRAPH_NONE, 0};
        clusters->all_weight += clusters->of[n].weight;
        clusters->all_size += graph->nodes[n].size;
    }
}

int64_t clusters_offset(const struct clusters *clusters, uint32_t node)
{
    const struct cluster *cluster = &clusters->of[clusters->members[node].cluster];
    int64_t offset = clusters->members[node].low - cluster->low;
    return cluster->is_reversed ? cluster->size - offset - clusters->graph->nodes[node].size
                                : offset;
}

static uint64_t bulk(const struct cluster *cluster)
{
    return (uint64_t)cluster->n_members + cluster->n_edges;
}

uint32_t clusters_merge(struct clusters *clusters, struct merge merge)
{
    clusters->of[merge.first].is_reversed ^= merge.reverses_first;
    clusters->of[merge.second].is_reversed ^= merge.reverses_second;
    bool keeps_first = bulk(&clusters->of[merge.first]) >= bulk(&clusters->of[merge.second]);
    uint32_t kept = keeps_first ? merge.first : merge.second;
    uint32_t moved = keeps_first ? merge.second : merge.first;
    struct cluster *to = &clusters->of[kept], *from = &clusters->of[moved];

    bool goes_above = keeps_first != to->is_reversed;
    int64_t low = goes_above ? to->low + to->size : to->low - from->size;
    for (uint32_t n = moved; n != GRAPH_NONE; n = clusters->members[n].next) {
        int64_t offset = clusters_offset(clusters, n);
        if (to->is_reversed)
            offset = from->size - offset - clusters->graph->nodes[n].size;
        clusters->members[n].low = low + offset;
        clusters->members[n].cluster = kept;
    }
    clusters->members[to->last_member].next = moved;
    to->last_member = from->last_member;
    to->low = goes_above ? to->low : low;
    to->size += from->size;
    to->weight += from->weight;
    to->n_members += from->n_members;
    return kept;
}

struct place {
    double density;
    int64_t offset;
    uint32_t cluster, node;
};

static int by_place(const void *left, const void *right)
{
    const struct place *a = left, *b = right;
    if (a->cluster == b->cluster)
        return ORDER(a->offset, b->offset);
    return a->density != b->density ? ORDER(b->density, a->density) : ORDER(a->cluster, b->cluster);
}

void clusters_finish(struct clusters *clusters, uint32_t *order)
{
    uint32_t n_nodes = clusters->graph->n_nodes;
    struct place *places = XNEWVEC(struct place, n_nodes);
    for (uint32_t n = 0; n < n_nodes; n++) {
        uint32_t cluster = clusters->members[n].cluster;
        places[n] = (struct place){cluster_density(&clusters->of[cluster]),
                                   clusters_offset(clusters, n), cluster, n};
    }
    qsort(places, n_nodes, sizeof *places, by_place);
    for (uint32_t i = 0; i < n_nodes; i++)
        order[i] = places[i].node;
    free(places);
    free(clusters->members);
    free(clusters->of);
}
