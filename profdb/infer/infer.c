/* Flow inference, after He, Mestre, Pupyrev, Wang and Yu, "Profile inference revisited" (POPL
   2022).

   The graph becomes a network in which every count is the flow of one edge.  A block is an edge
   from its "top" node to its "bottom" node, and an arc runs from a bottom to a top.  The ground
   feeds the entry and drains the exit.  A leak is one more edge: an "arrival" from the ground to
   a top, or a "departure" from a bottom to the ground.  Consistent counts are then exactly the
   circulations, and the one wanted is the cheapest when each edge pays for leaving its given
   count.

   Departures from the paper: leaks and grades of trust are new; the solver is network simplex,
   since shortest-path searches cross a long chain or a wide switch again for each block; and flow
   is not spread evenly over branches about which nothing is known.  A caller that cares passes
   estimates as TRUST_GUESSED.

   Building the network takes linear time; circulation.c gives the cost of solving it.  */
#include "profdb/infer/infer.h"

#include "profdb/infer/circulation.h"

#include <libiberty.h>
#include <stdlib.h>

/* Costs for each unit of flow.  The tiers lie far apart, so that a long path of changes in one
   costs less than a single change in the next.  */
#define COST_UNKNOWN INT64_C(1) /* Not zero, so that no flow takes a needless detour.  */
#define COST_GUESSED (INT64_C(1) << 6)
#define COST_LIKELY (INT64_C(1) << 11)
#define COST_FLOOR (INT64_C(1) << 24)
#define COST_OPEN_LEAK (INT64_C(1) << 32)
/* Under twice the above, so that one leak anywhere is preferred to two in open blocks.  */
#define COST_CUT_LEAK (COST_OPEN_LEAK * 3 / 2)
#define COST_MEASURED (INT64_C(1) << 37)
/* A measured entry count outweighs thousands of others, since callers' counts rest on it.  */
#define COST_MEASURED_ENTRY (COST_MEASURED << 14)
#define COST_FORBIDDEN INT64_C(-1)

struct problem {
    struct graph *graph;
    const struct evidence *evidence;
    struct adjacency adjacency;
    bool *reaches_exit;
    /* The blocks' edges, then the arcs', then those that touch the ground.  */
    struct circulation_edge *edges;
    uint32_t n_edges;
};

static uint32_t top(uint32_t block)
{
    return 2 * block + 1;
}

static uint32_t bottom(uint32_t block)
{
    return 2 * block + 2;
}

static bool *find_blocks_reaching_exit(const struct graph *graph, const struct adjacency *adjacency)
{
    bool *reaches = XCNEWVEC(bool, graph->n_blocks);
    uint32_t *stack = XNEWVEC(uint32_t, graph->n_blocks);
    graph_mark_ancestors(graph, adjacency, GRAPH_EXIT, reaches, stack);
    free(stack);
    return reaches;
}

static void add_edge(struct problem *problem, uint32_t from, uint32_t to, uint64_t target,
                     int64_t raise_cost, int64_t lower_cost)
{
    problem->edges[problem->n_edges++] = (struct circulation_edge){.from = from,
                                                                   .to = to,
                                                                   .target = target,
                                                                   .raise_cost = raise_cost,
                                                                   .lower_cost = lower_cost};
}

/* A unit matters more to a small count than to a large one, so corrections should follow the hot
   path.  The factor falls from 2 to 1 as COUNT grows, and is 4 for code that seems never to run. */
static int64_t scale_by_size(int64_t cost, uint64_t count)
{
    return count ? cost + cost * __builtin_clzll(count) / 64 : 4 * cost;
}

static void add_count(struct problem *problem, uint32_t from, uint32_t to, uint64_t count,
                      enum trust trust)
{
    if (trust == TRUST_NONE) {
        add_edge(problem, from, to, 0, COST_UNKNOWN, 0);
    } else if (trust == TRUST_MEASURED) {
        int64_t cost = from == bottom(GRAPH_ENTRY) ? COST_MEASURED_ENTRY : COST_MEASURED;
        add_edge(problem, from, to, count, cost, cost);
    } else {
        /* Lowering costs more: to take hot code for cold does more harm than the reverse.  */
        int64_t cost = scale_by_size(trust == TRUST_LIKELY ? COST_LIKELY : COST_GUESSED, count);
        add_edge(problem, from, to, count, cost, cost + cost / 2);
    }
}

static int64_t arrival_cost(const struct problem *problem, uint32_t b)
{
    uint32_t flags = problem->graph->blocks[b].flags;
    if (flags & BLOCK_OPEN_START)
        return COST_OPEN_LEAK;
    /* Far fewer calls return twice than never return.  */
    if (flags & BLOCK_OPEN_END)
        return COST_OPEN_LEAK + COST_OPEN_LEAK / 4;
    return problem->evidence->cut_frames ? COST_CUT_LEAK : COST_FORBIDDEN;
}

static int64_t departure_cost(const struct problem *problem, uint32_t b)
{
    const uint32_t *first_out = problem->adjacency.first_out;
    bool cut_frames = problem->evidence->cut_frames;

    /* To stop in a block with no successor is nothing unusual.  But a cut frame must not be
       explained as a visit to the nearest call of abort.  */
    if (first_out[b] == first_out[b + 1] && !cut_frames)
        return COST_GUESSED;
    if (problem->graph->blocks[b].flags & BLOCK_OPEN_END)
        return COST_OPEN_LEAK;
    return cut_frames || !problem->reaches_exit[b] ? COST_CUT_LEAK : COST_FORBIDDEN;
}

/* The leaks that block B's counts show, on each side where they are all known.  */
static struct block_leaks apparent_leaks(const struct problem *problem, uint32_t b)
{
    const struct adjacency *adjacency = &problem->adjacency;
    const struct evidence *evidence = problem->evidence;
    bool in_known = evidence->block_trust[b] != TRUST_NONE, out_known = in_known;

    for (uint32_t i = adjacency->first_in[b]; i < adjacency->first_in[b + 1]; i++)
        in_known &= evidence->arc_trust[adjacency->in_arcs[i]] != TRUST_NONE;
    for (uint32_t a = adjacency->first_out[b]; a < adjacency->first_out[b + 1]; a++)
        out_known &= evidence->arc_trust[a] != TRUST_NONE;

    uint64_t count = problem->graph->blocks[b].count;
    uint64_t in = graph_inflow(problem->graph, adjacency, b);
    uint64_t out = graph_outflow(problem->graph, adjacency, b);
    return (struct block_leaks){in_known ? count_subtract(count, in) : 0,
                                out_known ? count_subtract(count, out) : 0};
}

/* An apparent leak may be mere noise, so it shrinks for free.  */
static void add_leak(struct problem *problem, uint32_t from, uint32_t to, uint64_t size,
                     int64_t cost, bool expected)
{
    if (expected && size > 0)
        add_edge(problem, from, to, size, cost == COST_FORBIDDEN ? COST_CUT_LEAK : cost,
                 COST_LIKELY);
    else if (cost != COST_FORBIDDEN)
        add_edge(problem, from, to, size, cost, 0);
}

static void build_network(struct problem *problem, const struct block_leaks *expected)
{
    const struct graph *graph = problem->graph;
    const struct evidence *evidence = problem->evidence;

    for (uint32_t b = 0; b < graph->n_blocks; b++)
        add_count(problem, top(b), bottom(b), graph->blocks[b].count, evidence->block_trust[b]);
    for (uint32_t a = 0; a < graph->n_arcs; a++) {
        const struct arc *arc = &graph->arcs[a];
        add_count(problem, bottom(arc->from), top(arc->to), arc->count, evidence->arc_trust[a]);
    }

    add_count(problem, CIRCULATION_GROUND, top(GRAPH_ENTRY), 0, TRUST_NONE);
    add_count(problem, bottom(GRAPH_EXIT), CIRCULATION_GROUND, 0, TRUST_NONE);
    for (uint32_t b = GRAPH_FIRST_BLOCK; b < graph->n_blocks; b++) {
        struct block_leaks leaks = expected ? expected[b] : apparent_leaks(problem, b);
        add_leak(problem, CIRCULATION_GROUND, top(b), leaks.arrivals, arrival_cost(problem, b),
                 expected);
        add_leak(problem, bottom(b), CIRCULATION_GROUND, leaks.departures,
                 departure_cost(problem, b), expected);
    }
}

static void set_floors(struct problem *problem, const uint64_t *floors)
{
    for (uint32_t a = 0; a < problem->graph->n_arcs; a++) {
        struct circulation_edge *edge = &problem->edges[problem->graph->n_blocks + a];
        edge->floor = floors[a] < edge->target ? floors[a] : edge->target;
        edge->floor_cost = COST_FLOOR;
    }
}

static void read_counts(const struct problem *problem)
{
    struct graph *graph = problem->graph;
    for (uint32_t b = 0; b < graph->n_blocks; b++)
        graph->blocks[b].count = problem->edges[b].flow;
    for (uint32_t a = 0; a < graph->n_arcs; a++)
        graph->arcs[a].count = problem->edges[graph->n_blocks + a].flow;
}

void infer_flow_with_hints(struct graph *graph, const struct evidence *evidence,
                           const struct flow_hints *hints)
{
    struct problem problem = {.graph = graph, .evidence = evidence};

    adjacency_init(&problem.adjacency, graph);
    problem.reaches_exit = find_blocks_reaching_exit(graph, &problem.adjacency);
    problem.edges = XNEWVEC(struct circulation_edge, 3 * (size_t)graph->n_blocks + graph->n_arcs);

    build_network(&problem, hints->leaks);
    if (hints->floors)
        set_floors(&problem, hints->floors);
    circulation_solve(problem.edges, problem.n_edges, bottom(graph->n_blocks - 1) + 1);
    read_counts(&problem);

    free(problem.edges);
    free(problem.reaches_exit);
    adjacency_free(&problem.adjacency);
}

void infer_flow(struct graph *graph, const struct evidence *evidence)
{
    infer_flow_with_hints(graph, evidence, &(struct flow_hints){0});
}
