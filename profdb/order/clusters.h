/* What the function-ordering algorithms share.  A cluster is a row of functions that will lie side
   by side.  Each function starts as a cluster of its own, and an algorithm merges them.  */
#ifndef ARCPROF_ORDER_CLUSTERS_H
#define ARCPROF_ORDER_CLUSTERS_H

#include "profdb/order/call-order.h"

/* A cluster is known by one of its members, and its fields are true only there.  A member's place
   is on an axis of the cluster's own, so that merging or reversing need not move it.  */
struct cluster {
    double weight;
    int64_t size, low; /* It takes the axis from LOW to LOW + SIZE.  */
    bool is_reversed;
    uint32_t n_members, last_member;
    uint32_t n_edges; /* Kept by greedy-merge.c.  */
};

struct member {
    uint32_t cluster, next;
    int64_t low;
};

/* The graph is tidy, and its nodes are sorted by key.  */
struct clusters {
    const struct call_graph *graph;
    struct cluster *of; /* For each node.  */
    struct member *members;
    double all_weight, all_size;
};

/* A way of putting two clusters together.  */
struct merge {
    uint32_t first, second;
    bool reverses_first, reverses_second;
};

void clusters_init(struct clusters *clusters, const struct call_graph *graph);
/* Returns the one of the two by which the result is known.  */
uint32_t clusters_merge(struct clusters *clusters, struct merge merge);
/* Lists the nodes, the densest cluster first, and frees CLUSTERS.  */
void clusters_finish(struct clusters *clusters, uint32_t *order);

/* The bytes from the start of NODE's cluster to the start of NODE.  */
int64_t clusters_offset(const struct clusters *clusters, uint32_t node);

static inline double cluster_density(const struct cluster *cluster)
{
    return cluster->weight / (double)cluster->size;
}

/* greedy-merge.c.  An edge is all the arcs between two clusters.  */
struct cluster_edge {
    uint32_t ends[2];
    double count;
    size_t heaviest, first_arc;
    const size_t *next_arc; /* For each arc of the graph; SIZE_MAX ends the list.  */
};

/* The gain of the best merge of an edge's clusters.  Zero or less keeps them apart.  */
typedef double merge_gain(const struct clusters *clusters, const struct cluster_edge *edge,
                          struct merge *merge);

/* Makes the merge of greatest gain, again and again.  */
void clusters_merge_greedily(struct clusters *clusters, merge_gain *gain_of);

/* The algorithms, a file each.  */
void cluster_by_c3(struct clusters *clusters);
void cluster_by_ph(struct clusters *clusters);
void cluster_by_cdsort(struct clusters *clusters);

#endif
