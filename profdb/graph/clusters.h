/* What the function-ordering algorithms share.  A cluster is a row of functions that will lie side
   by side.  Each function starts as a cluster of its own, and an algorithm joins them.  */
#ifndef ARCPROF_CLUSTERS_H
#define ARCPROF_CLUSTERS_H

#include "profdb/graph/call-order.h"

/* A cluster is known by one of its members, and its fields are true only there.  A member's place
   is on an axis of the cluster's own, so that joining or reversing need not move it.  */
struct cluster {
    double weight;
    int64_t size, low; /* It takes the axis from LOW to LOW + SIZE.  */
    bool is_reversed;
    uint32_t n_members, last_member;
    uint32_t n_bundles; /* Kept by bundles.c.  */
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
struct joint {
    uint32_t first, second;
    bool reverses_first, reverses_second;
};

void clusters_init(struct clusters *clusters, const struct call_graph *graph);
/* Returns the one of the two by which the result is known.  */
uint32_t clusters_join(struct clusters *clusters, struct joint joint);
/* Lists the nodes, the densest cluster first, and frees CLUSTERS.  */
void clusters_finish(struct clusters *clusters, uint32_t *order);

/* The bytes from the start of NODE's cluster to the start of NODE.  */
int64_t clusters_offset(const struct clusters *clusters, uint32_t node);

static inline double cluster_density(const struct cluster *cluster)
{
    return cluster->weight / (double)cluster->size;
}

/* bundles.c.  A bundle is all the arcs between two clusters.  */
struct bundle {
    uint32_t ends[2];
    double count;
    size_t heaviest, first_arc;
    const size_t *next_arc; /* For each arc of the graph; SIZE_MAX ends the list.  */
};

/* What the best joint of a bundle's clusters is worth.  Zero or less keeps them apart.  */
typedef double bundle_judge(const struct clusters *clusters, const struct bundle *bundle,
                            struct joint *joint);

/* Makes the joint that is worth most, again and again.  */
void clusters_join_greedily(struct clusters *clusters, bundle_judge *judge);

/* The algorithms, a file each.  */
void cluster_by_c3(struct clusters *clusters);
void cluster_by_ph(struct clusters *clusters);
void cluster_by_cdsort(struct clusters *clusters);

#endif
