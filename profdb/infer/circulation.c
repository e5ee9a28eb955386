/* Minimum-cost circulation around targets.

   An edge's cost falls until its flow reaches the target and rises after.  So it becomes
   parallel segments of an ordinary minimum-cost flow problem: one up to the floor and one up to the
   target, which pay for being filled, and one for the rest, which charges.  The first guess fills
   those that pay.

   The cheapest flow may hold "stranded" cycles, which nothing feeds: a loop that runs though it
   is never entered.  To forbid them outright would make the problem NP-hard.  Instead one unit
   is "required" on the cheapest path from the ground to each, and the problem is solved again.

   Each round is one call of simplex.c and one shortest-path search.  Most problems need one.  */
#include "profdb/infer/circulation.h"

#include "profdb/infer/simplex.h"

#include <libiberty.h>
#include <stdlib.h>

/* This needs size_t, and does not declare it.  */
#include <fibheap.h>

#define NONE UINT32_MAX
#define UNREACHED INT64_MAX

enum {
    SEGMENTS_PER_EDGE = 3
};

struct node {
    uint32_t first_edge; /* Of those that leave it.  */
    uint32_t via;        /* The last edge of the cheapest path from the ground.  */
    int64_t distance;    /* That path's cost, where edges with flow are free.  */
    bool settled;
};

struct network {
    struct circulation_edge *edges;
    uint32_t n_edges, n_nodes;
    struct node *nodes;
    uint32_t *next_edge; /* For each edge: the next with the same source.  */
    bool *required;      /* For each edge.  */
};

static void network_init(struct network *network, struct circulation_edge *edges, uint32_t n_edges,
                         uint32_t n_nodes)
{
    *network = (struct network){.edges = edges,
                                .n_edges = n_edges,
                                .n_nodes = n_nodes,
                                .nodes = XNEWVEC(struct node, n_nodes),
                                .next_edge = XNEWVEC(uint32_t, n_edges),
                                .required = XCNEWVEC(bool, n_edges)};
    for (uint32_t n = 0; n < n_nodes; n++)
        network->nodes[n].first_edge = NONE;
    for (uint32_t e = n_edges; e-- > 0;) {
        network->next_edge[e] = network->nodes[edges[e].from].first_edge;
        network->nodes[edges[e].from].first_edge = e;
        edges[e].flow = 0;
    }
}

static void network_free(struct network *network)
{
    free(network->nodes);
    free(network->next_edge);
    free(network->required);
}

/* Dijkstra's algorithm.  */
static void find_paths_from_ground(struct network *network)
{
    struct node *nodes = network->nodes;
    fibheap_t queue = fibheap_new();

    for (uint32_t n = 0; n < network->n_nodes; n++) {
        nodes[n].distance = n == CIRCULATION_GROUND ? 0 : UNREACHED;
        nodes[n].settled = false;
    }
    fibheap_insert(queue, 0, &nodes[CIRCULATION_GROUND]);
    while (!fibheap_empty(queue)) {
        struct node *node = fibheap_extract_min(queue);
        if (node->settled)
            continue;
        node->settled = true;
        for (uint32_t e = node->first_edge; e != NONE; e = network->next_edge[e]) {
            const struct circulation_edge *edge = &network->edges[e];
            int64_t distance = node->distance + (edge->flow ? 0 : edge->raise_cost);
            if (distance < nodes[edge->to].distance) {
                nodes[edge->to].distance = distance;
                nodes[edge->to].via = e;
                fibheap_insert(queue, distance, &nodes[edge->to]);
            }
        }
    }
    fibheap_delete(queue);
}

/* Splits edge E into SEGMENTS, and returns how many.  A required unit travels in none of them.  */
static uint32_t make_segments(const struct network *network, uint32_t e,
                              struct simplex_edge *segments)
{
    const struct circulation_edge *edge = &network->edges[e];
    const uint64_t limits[SEGMENTS_PER_EDGE] = {edge->floor, edge->target, UINT64_MAX};
    const int64_t costs[SEGMENTS_PER_EDGE] = {-edge->floor_cost, -edge->lower_cost,
                                              edge->raise_cost};
    uint64_t covered = network->required[e];
    uint32_t n = 0;

    /* Flow where no path leads could never be fed.  */
    if (network->nodes[edge->from].distance == UNREACHED)
        return 0;
    for (uint32_t i = 0; i < SEGMENTS_PER_EDGE; i++)
        if (limits[i] > covered) {
            uint64_t width = limits[i] - covered;
            segments[n++] = (struct simplex_edge){edge->from, edge->to, costs[i], width,
                                                  costs[i] <= 0 ? width : 0};
            covered = limits[i];
        }
    return n;
}

static void find_cheapest_flow(struct network *network)
{
    struct circulation_edge *edges = network->edges;
    struct simplex_edge *segments =
        XNEWVEC(struct simplex_edge, SEGMENTS_PER_EDGE * (size_t)network->n_edges);
    uint32_t *first_segment = XCNEWVEC(uint32_t, network->n_edges + 1);
    simplex_amount *supply = XCNEWVEC(simplex_amount, network->n_nodes);

    for (uint32_t e = 0; e < network->n_edges; e++) {
        first_segment[e + 1] =
            first_segment[e] + make_segments(network, e, &segments[first_segment[e]]);
        supply[edges[e].from] -= network->required[e];
        supply[edges[e].to] += network->required[e];
    }
    simplex_solve(segments, first_segment[network->n_edges], supply, network->n_nodes);
    for (uint32_t e = 0; e < network->n_edges; e++) {
        edges[e].flow = network->required[e];
        for (uint32_t p = first_segment[e]; p < first_segment[e + 1]; p++)
            edges[e].flow += segments[p].flow;
    }

    free(supply);
    free(first_segment);
    free(segments);
}

/* Requires the idle edges on the path to node N, and marks its nodes as fed.  */
static void require_path(struct network *network, uint32_t n)
{
    while (network->nodes[n].distance > 0) {
        uint32_t e = network->nodes[n].via;
        network->required[e] |= network->edges[e].flow == 0;
        network->nodes[n].distance = 0;
        n = network->edges[e].from;
    }
}

/* Returns whether there were any.  */
static bool require_paths_to_stranded_cycles(struct network *network)
{
    bool found = false;

    find_paths_from_ground(network);
    for (uint32_t e = 0; e < network->n_edges; e++) {
        const struct circulation_edge *edge = &network->edges[e];
        if (edge->flow > 0 && network->nodes[edge->from].distance > 0) {
            require_path(network, edge->from);
            found = true;
        }
    }
    return found;
}

void circulation_solve(struct circulation_edge *edges, uint32_t n_edges, uint32_t n_nodes)
{
    struct network network;

    network_init(&network, edges, n_edges, n_nodes);
    find_paths_from_ground(&network);
    /* Feeding one cycle can take the only unit from another, but each round requires more edges
       than the last, so the rounds end.  */
    do
        find_cheapest_flow(&network);
    while (require_paths_to_stranded_cycles(&network));
    network_free(&network);
}
