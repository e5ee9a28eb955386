/* The flow solver.  The links without a counter form a tree, so some node always has just one
   unknown link, and conservation at that node gives its flow.  Peeling such leaves solves the
   whole network in linear time.

   A leak may come out negative: setjmp and fork return twice.  Any other negative flow shows
   that a frame was cut off outside a call.  */
#include "profdb/counters/solve.h"

#include "profdb/graph/network.h"
#include "profdb/infer/infer.h"

#include <libiberty.h>
#include <stdlib.h>

/* Wide enough for a signed sum of 64-bit counts.  */
__extension__ typedef __int128 flow;

struct node {
    flow surplus; /* Known inflow less known outflow.  */
    uint32_t n_unknown;
    uint32_t unknown; /* The XOR of the unknown links' numbers: the link itself, if only one.  */
};

static void settle(struct node *nodes, uint32_t number, struct link link, flow value)
{
    nodes[link.from].surplus -= value;
    nodes[link.to].surplus += value;
    nodes[link.from].n_unknown--;
    nodes[link.to].n_unknown--;
    nodes[link.from].unknown ^= number;
    nodes[link.to].unknown ^= number;
}

static bool store(struct graph *graph, struct link link, flow value)
{
    uint64_t count = value < 0 ? 0 : value > UINT64_MAX ? UINT64_MAX : (uint64_t)value;
    if (link.kind == LINK_ARC)
        graph->arcs[link.index].count = count;
    else if (link.kind == LINK_INNER)
        graph->blocks[link.index].count = count;
    return value >= 0 || link.kind == LINK_LEAK;
}

enum solution {
    SOLVED,
    UNDERDETERMINED, /* The counters leave a choice, as those of blocks alone may.  */
    IMPOSSIBLE
};

static enum solution peel_tree(struct graph *graph, const struct plan *plan, const uint64_t *values)
{
    uint32_t n_nodes = network_nodes(graph);
    struct node *nodes = XCNEWVEC(struct node, n_nodes);
    for (uint32_t number = 0; number < network_links(graph); number++) {
        struct link link = network_link(graph, number);
        if (link.kind != LINK_ABSENT) {
            nodes[link.from].n_unknown++;
            nodes[link.to].n_unknown++;
            nodes[link.from].unknown ^= number;
            nodes[link.to].unknown ^= number;
        }
    }
    for (uint32_t i = 0; i < plan->n_counters; i++) {
        struct link link = network_link(graph, plan->links[i]);
        settle(nodes, plan->links[i], link, values[i]);
        store(graph, link, values[i]);
    }

    bool possible = true;
    for (uint32_t first = 0; first < n_nodes; first++)
        for (uint32_t leaf = first; nodes[leaf].n_unknown == 1;) {
            uint32_t number = nodes[leaf].unknown;
            struct link link = network_link(graph, number);
            flow value = link.from == leaf ? nodes[leaf].surplus : -nodes[leaf].surplus;
            settle(nodes, number, link, value);
            possible &= store(graph, link, value);
            leaf = link.from == leaf ? link.to : link.from;
        }
    bool complete = true;
    for (uint32_t n = 0; n < n_nodes; n++) {
        complete &= nodes[n].n_unknown == 0;
        possible &= nodes[n].n_unknown > 0 || nodes[n].surplus == 0;
    }
    free(nodes);
    return !possible ? IMPOSSIBLE : complete ? SOLVED : UNDERDETERMINED;
}

static void cover_second_returns(struct graph *graph)
{
    struct adjacency adjacency;
    adjacency_init(&adjacency, graph);
    for (uint32_t b = 0; b < graph->n_blocks; b++) {
        uint64_t in = graph_inflow(graph, &adjacency, b), out = graph_outflow(graph, &adjacency, b);
        uint64_t most = in > out ? in : out;
        if (b < GRAPH_FIRST_BLOCK || graph->blocks[b].count < most)
            graph->blocks[b].count = most;
    }
    adjacency_free(&adjacency);
}

/* Returns whether every counter kept its value.  */
static bool infer(struct graph *graph, const struct plan *plan, const uint64_t *values,
                  bool cut_frames)
{
    /* Arcs, then blocks: the order of the links' numbers.  */
    uint8_t *trust = XCNEWVEC(uint8_t, graph->n_arcs + graph->n_blocks);
    for (uint32_t i = 0; i < plan->n_counters; i++) {
        trust[plan->links[i]] = TRUST_MEASURED;
        store(graph, network_link(graph, plan->links[i]), values[i]);
    }
    infer_flow(graph, &(struct evidence){.arc_trust = trust,
                                         .block_trust = trust + graph->n_arcs,
                                         .cut_frames = cut_frames});
    free(trust);
    bool kept = true;
    for (uint32_t i = 0; i < plan->n_counters; i++) {
        struct link link = network_link(graph, plan->links[i]);
        kept &= values[i] == (link.kind == LINK_ARC ? graph->arcs[link.index].count
                                                    : graph->blocks[link.index].count);
    }
    return kept;
}

bool solve_counts(struct graph *graph, const struct plan *plan, const uint64_t *values)
{
    enum solution solution = peel_tree(graph, plan, values);
    if (solution == SOLVED)
        cover_second_returns(graph);
    else if (solution == IMPOSSIBLE || !infer(graph, plan, values, false))
        infer(graph, plan, values, true);
    return solution == SOLVED;
}
