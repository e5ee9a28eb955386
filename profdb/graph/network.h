/* The circulation behind a flow graph, which counter placement and the solver share.

   Each block is two nodes, its start and its end, joined by an inner link that carries the
   block's count.  Each arc links an end to a start.  The entry and the exit are one node, the
   root, so flow is conserved there too.  An open block has a leak: a link to the root that no
   counter can measure.

   Links are numbered arcs first, then inner links, then the leaks at ends, then those at
   starts.  Plans in raw files hold these numbers.  */
#ifndef ARCPROF_GRAPH_NETWORK_H
#define ARCPROF_GRAPH_NETWORK_H

#include "profdb/graph/graph.h"

enum link_kind {
    LINK_ABSENT, /* A number that the graph does not use, such as a closed block's leak.  */
    LINK_ARC,
    LINK_INNER,
    LINK_LEAK
};

struct link {
    enum link_kind kind;
    uint32_t index; /* The arc or the block.  */
    uint32_t from, to;
};

enum {
    NETWORK_ROOT = 0
};

static inline uint32_t network_nodes(const struct graph *graph)
{
    return 2 * graph->n_blocks;
}

static inline uint32_t network_links(const struct graph *graph)
{
    return graph->n_arcs + 3 * graph->n_blocks;
}

static inline uint32_t network_node(uint32_t block, bool end)
{
    return block < GRAPH_FIRST_BLOCK ? (uint32_t)NETWORK_ROOT : 2 * block + end;
}

static inline struct link network_link(const struct graph *graph, uint32_t number)
{
    if (number < graph->n_arcs) {
        const struct arc *arc = &graph->arcs[number];
        return (struct link){LINK_ARC, number, network_node(arc->from, true),
                             network_node(arc->to, false)};
    }
    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): a graph has an entry and an exit.  */
    uint32_t block = (number - graph->n_arcs) % graph->n_blocks;
    uint32_t series = (number - graph->n_arcs) / graph->n_blocks;
    uint32_t start = network_node(block, false), end = network_node(block, true);
    uint32_t flags = graph->blocks[block].flags;
    if (block >= GRAPH_FIRST_BLOCK && series == 0)
        return (struct link){LINK_INNER, block, start, end};
    if (block >= GRAPH_FIRST_BLOCK && series == 1 && (flags & BLOCK_OPEN_END))
        return (struct link){LINK_LEAK, block, end, NETWORK_ROOT};
    if (block >= GRAPH_FIRST_BLOCK && series == 2 && (flags & BLOCK_OPEN_START))
        return (struct link){LINK_LEAK, block, NETWORK_ROOT, start};
    return (struct link){LINK_ABSENT, block, NETWORK_ROOT, NETWORK_ROOT};
}

#endif
