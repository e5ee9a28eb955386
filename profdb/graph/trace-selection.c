/* Trace selection, from Hwu and Chang, "Trace selection for compiling large C application programs
   to microcode" (1988).

   The heaviest block that is in no trace seeds a new one, which grows forwards and backwards.  It
   follows an arc only if that is the likeliest way out of its source and the likeliest way into
   its destination, and is likely enough from the end being extended.  It never follows an arc that
   goes back in a loop.

   The cost is that of sorting the blocks.  */
#include "profdb/graph/trace-selection.h"

#include "profdb/base/compare.h"
#include "profdb/graph/loops.h"

#include <libiberty.h>
#include <stdlib.h>

enum direction {
    BACKWARD,
    FORWARD
};

struct selector {
    const struct graph *graph;
    struct trace_limits limits;
    struct loop_nest nest;
    uint32_t *likeliest[2]; /* For each direction and block: an arc, or GRAPH_NONE.  */
    bool *taken;
};

struct seed {
    uint64_t count;
    uint32_t block;
};

static int heaviest_first(const void *left, const void *right)
{
    const struct seed *a = left, *b = right;
    return a->count != b->count ? ORDER(b->count, a->count) : ORDER(a->block, b->block);
}

static uint32_t end_of(const struct arc *arc, enum direction direction)
{
    return direction == FORWARD ? arc->to : arc->from;
}

static uint32_t *find_likeliest(const struct graph *graph, enum direction direction)
{
    uint32_t *likeliest = XNEWVEC(uint32_t, graph->n_blocks);
    for (uint32_t b = 0; b < graph->n_blocks; b++)
        likeliest[b] = GRAPH_NONE;
    for (uint32_t a = 0; a < graph->n_arcs; a++) {
        uint32_t *best = &likeliest[end_of(&graph->arcs[a], !direction)];
        if (graph->arcs[a].count > (*best == GRAPH_NONE ? 0 : graph->arcs[*best].count))
            *best = a;
    }
    return likeliest;
}

/* The arc by which the trace grows from BLOCK, or GRAPH_NONE.  */
static uint32_t extension(const struct selector *selector, uint32_t block, enum direction direction)
{
    const struct graph *graph = selector->graph;
    uint32_t a = selector->likeliest[direction][block];
    if (a == GRAPH_NONE)
        return GRAPH_NONE;
    const struct arc *arc = &graph->arcs[a];
    uint32_t next = end_of(arc, direction);
    bool extends =
        !selector->taken[next] && selector->likeliest[!direction][next] == a &&
        !loop_nest_goes_back(&selector->nest, arc) &&
        (double)arc->count >= selector->limits.probability * (double)graph->blocks[block].count &&
        (double)graph->blocks[next].count >= selector->limits.count;
    return extends ? a : GRAPH_NONE;
}

/* Returns the block at which the trace ends in that direction.  */
static uint32_t grow(struct selector *selector, uint32_t block, enum direction direction,
                     uint32_t *onward)
{
    for (uint32_t a; (a = extension(selector, block, direction)) != GRAPH_NONE;) {
        const struct arc *arc = &selector->graph->arcs[a];
        onward[arc->from] = a;
        block = end_of(arc, direction);
        selector->taken[block] = true;
    }
    return block;
}

void traces_select(struct traces *traces, const struct graph *graph, struct trace_limits limits)
{
    uint32_t n = graph->n_blocks;
    struct selector selector = {
        graph, limits,
        .likeliest = {find_likeliest(graph, BACKWARD), find_likeliest(graph, FORWARD)},
        .taken = XCNEWVEC(bool, n)};
    struct adjacency adjacency;
    adjacency_init(&adjacency, graph);
    loop_nest_init(&selector.nest, graph, &adjacency);
    selector.taken[GRAPH_ENTRY] = selector.taken[GRAPH_EXIT] = true;

    *traces = (struct traces){0, XCNEWVEC(uint32_t, n), XNEWVEC(uint32_t, n), XNEWVEC(uint32_t, n)};
    struct seed *seeds = XNEWVEC(struct seed, n);
    for (uint32_t b = 0; b < n; b++) {
        seeds[b] = (struct seed){graph->blocks[b].count, b};
        traces->onward[b] = GRAPH_NONE;
    }
    qsort(seeds, n, sizeof *seeds, heaviest_first);

    for (uint32_t i = 0, n_listed = 0; i < n; i++) {
        uint32_t seed = seeds[i].block;
        if (selector.taken[seed])
            continue;
        selector.taken[seed] = true;
        uint32_t last = grow(&selector, seed, FORWARD, traces->onward);
        uint32_t b = grow(&selector, seed, BACKWARD, traces->onward);
        for (; b != last; b = graph->arcs[traces->onward[b]].to)
            traces->blocks[n_listed++] = b;
        traces->blocks[n_listed++] = last;
        traces->first[++traces->n_traces] = n_listed;
    }

    free(seeds);
    free(selector.taken);
    free(selector.likeliest[BACKWARD]);
    free(selector.likeliest[FORWARD]);
    loop_nest_free(&selector.nest);
    adjacency_free(&adjacency);
}

void traces_free(struct traces *traces)
{
    free(traces->first);
    free(traces->blocks);
    free(traces->onward);
}

/* The measure follows Cox, Howell and Conte.  A wrong choice is counted at its branch, and not
   again where the arms join.  */
uint64_t *traces_lost(const struct graph *truth, const struct graph *estimate)
{
    struct traces right, chosen = {0};
    traces_select(&right, truth, trace_limits_of(TRACE_THRESHOLD, 0, 0));
    if (estimate)
        traces_select(&chosen, estimate, trace_limits_of(TRACE_THRESHOLD, 0, 0));
    uint64_t *losses = XCNEWVEC(uint64_t, truth->n_blocks);
    for (uint32_t a = 1; a < truth->n_arcs; a++) {
        uint32_t b = truth->arcs[a].from, other = estimate ? chosen.onward[b] : GRAPH_NONE;
        if (b == truth->arcs[a - 1].from && right.onward[b] != GRAPH_NONE)
            losses[b] = truth->arcs[right.onward[b]].count -
                        (other == GRAPH_NONE ? 0 : truth->arcs[other].count);
    }
    traces_free(&right);
    traces_free(&chosen);
    return losses;
}
