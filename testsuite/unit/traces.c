/* Traces, superblocks and splitting, on random graphs and on small ones worked by hand.  */
#include "passes/split/split.h"
#include "passes/superblock/superblock.h"
#include "profdb/graph/loops.h"
#include "testsuite/unit/support/check.h"
#include "testsuite/unit/support/random-graph.h"

#include <libiberty.h>
#include <stdlib.h>
#include <string.h>

static const struct trace_limits usual_limits = {0.6, 0};

static struct graph counted_graph(struct rng *rng)
{
    struct graph graph;
    random_graph(&graph, rng, 3 + rng_below(rng, 80));
    random_walks(&graph, rng, 200, 0);
    for (uint32_t b = 0; b < graph.n_blocks; b++) {
        graph.blocks[b].count *= 1000;
        graph.blocks[b].size = rng_below(rng, 6);
    }
    for (uint32_t a = 0; a < graph.n_arcs; a++)
        graph.arcs[a].count *= 1000;
    return graph;
}

/* Each row is a source, a destination and a count.  Every block has two instructions.  */
static struct graph graph_of(uint32_t n_blocks, const uint32_t (*rows)[3], uint32_t n_arcs)
{
    struct graph graph;
    graph_init(&graph, n_blocks, n_arcs);
    for (uint32_t a = 0; a < n_arcs; a++) {
        graph.arcs[a] = (struct arc){.from = rows[a][0], .to = rows[a][1], .count = rows[a][2]};
        graph.blocks[rows[a][1]].count += rows[a][2];
        graph.blocks[rows[a][1]].size = rows[a][1] == GRAPH_EXIT ? 0 : 2;
    }
    graph.blocks[GRAPH_ENTRY].count = rows[0][2];
    return graph;
}

static const uint32_t diamond[][3] = {{0, 2, 100000}, {2, 3, 30000}, {2, 4, 70000},
                                      {3, 5, 30000},  {4, 5, 70000}, {5, 1, 100000}};

static void check_extension(struct check *check, const struct graph *graph, const struct arc *arc,
                            struct trace_limits limits)
{
    for (const struct arc *other = graph->arcs; other < graph->arcs + graph->n_arcs; other++)
        CHECK(check,
              (other->from != arc->from && other->to != arc->to) || other->count <= arc->count);
    double from = (double)graph->blocks[arc->from].count, to = (double)graph->blocks[arc->to].count;
    CHECK(check, (double)arc->count >= limits.probability * (from < to ? from : to));
    CHECK(check, from >= limits.count && to >= limits.count);
}

static void traces_partition(struct check *check)
{
    struct rng rng = {check->seed};
    struct graph graph = counted_graph(&rng);
    struct trace_limits limits = {rng_below(&rng, 101) / 100.0, rng_below(&rng, 50000)};
    struct traces traces;
    traces_select(&traces, &graph, limits);
    struct adjacency adjacency;
    struct loop_nest nest;
    adjacency_init(&adjacency, &graph);
    loop_nest_init(&nest, &graph, &adjacency);

    unsigned *times = XCNEWVEC(unsigned, graph.n_blocks);
    for (uint32_t t = 0; t < traces.n_traces; t++)
        for (uint32_t i = traces.first[t]; i < traces.first[t + 1]; i++) {
            uint32_t block = traces.blocks[i], onward = traces.onward[block];
            times[block]++;
            if (!CHECK(check, (onward == GRAPH_NONE) == (i + 1 == traces.first[t + 1])) ||
                onward == GRAPH_NONE)
                continue;
            const struct arc *arc = &graph.arcs[onward];
            CHECK(check, arc->from == block && arc->to == traces.blocks[i + 1]);
            CHECK(check, !loop_nest_goes_back(&nest, arc));
            check_extension(check, &graph, arc, limits);
        }
    for (uint32_t b = 0; b < graph.n_blocks; b++)
        CHECK_EQUAL(check, times[b], b >= GRAPH_FIRST_BLOCK);
    free(times);
    loop_nest_free(&nest);
    adjacency_free(&adjacency);
    traces_free(&traces);
    graph_free(&graph);
}

static void trace_follows_the_likely_arm(struct check *check)
{
    struct graph graph = graph_of(6, diamond, ARRAY_SIZE(diamond));
    struct traces traces;
    traces_select(&traces, &graph, usual_limits);
    CHECK_EQUAL(check, traces.n_traces, 2);
    CHECK(check, memcmp(traces.blocks, (uint32_t[]){2, 4, 5, 3}, 4 * sizeof(uint32_t)) == 0);
    traces_free(&traces);
    const struct trace_limits strict[] = {{0.8, 0}, {0.6, 80000}};
    for (unsigned i = 0; i < ARRAY_SIZE(strict); i++) {
        traces_select(&traces, &graph, strict[i]);
        CHECK_EQUAL(check, traces.n_traces, 4);
        traces_free(&traces);
    }
    graph_free(&graph);
}

/* A graph with a plan carried out.  */
struct grown {
    struct arc *arcs;
    size_t n_arcs;
    uint32_t n_blocks;
};

static void add_copy(struct grown *grown, uint32_t original)
{
    grown->arcs = XRESIZEVEC(struct arc, grown->arcs, 2 * grown->n_arcs);
    for (size_t a = 0, end = grown->n_arcs; a < end; a++)
        if (grown->arcs[a].from == original) {
            grown->arcs[grown->n_arcs] = grown->arcs[a];
            grown->arcs[grown->n_arcs++].from = grown->n_blocks;
        }
    grown->n_blocks++;
}

static void move_arc(struct check *check, struct grown *grown, struct arc arc, uint32_t to)
{
    unsigned n_moved = 0;
    for (struct arc *each = grown->arcs; each < grown->arcs + grown->n_arcs; each++)
        if (each->from == arc.from && each->to == arc.to) {
            CHECK(check, !(each->flags & ARC_UNSPLITTABLE));
            each->to = to;
            n_moved++;
        }
    CHECK_EQUAL(check, n_moved, 1);
}

static struct grown carry_out(struct check *check, const struct graph *graph,
                              const struct superblock_plan *plan)
{
    struct grown grown = {XDUPVEC(struct arc, graph->arcs, graph->n_arcs), graph->n_arcs,
                          graph->n_blocks};
    for (const struct copied_path *path = plan->paths; path < plan->paths + plan->n_paths; path++) {
        uint32_t first = grown.n_blocks;
        const uint32_t *originals = plan->originals + (first - graph->n_blocks);
        for (uint32_t i = 0; i < path->length; i++)
            add_copy(&grown, originals[i]);
        for (uint32_t i = 0; i < path->length; i++)
            move_arc(check, &grown,
                     (struct arc){.from = i ? first + i - 1 : path->after, .to = originals[i]},
                     first + i);
    }
    return grown;
}

static unsigned n_planned[COPY_UNROLLED + 1];

static void superblocks_have_one_entrance(struct check *check)
{
    struct rng rng = {check->seed};
    struct graph graph = counted_graph(&rng);
    struct block_facts *facts = XNEWVEC(struct block_facts, graph.n_blocks);
    for (uint32_t b = 0; b < graph.n_blocks; b++)
        facts[b] = (struct block_facts){b < GRAPH_FIRST_BLOCK || rng_one_in(&rng, 12) ? "no" : NULL,
                                        rng_below(&rng, 3), true, true};
    for (uint32_t a = 0; a < graph.n_arcs; a++)
        graph.arcs[a].flags = rng_one_in(&rng, 15) ? ARC_UNSPLITTABLE : 0;
    struct superblock_plan plan;
    superblocks_plan(&plan, &graph, facts, usual_limits, graph_weight(&graph));
    struct grown grown = carry_out(check, &graph, &plan);

    for (uint32_t b = 0; b < grown.n_blocks; b++) {
        unsigned n_entrances = 0;
        for (size_t a = 0; plan.next[b] != GRAPH_NONE && a < grown.n_arcs; a++)
            if (grown.arcs[a].to == plan.next[b]) {
                CHECK_EQUAL(check, grown.arcs[a].from, b);
                n_entrances++;
            }
        CHECK_EQUAL(check, n_entrances, plan.next[b] != GRAPH_NONE);
    }
    for (uint32_t i = 0; i < plan.n_copies; i++)
        CHECK(check, plan.originals[i] >= graph.n_blocks || !facts[plan.originals[i]].obstacle);
    uint64_t growth = 0;
    for (uint32_t i = 0; i < plan.n_paths; i++) {
        n_planned[plan.paths[i].kind]++;
        growth += plan.paths[i].size;
    }
    CHECK_RANGE(check, growth, 0, 60 + graph_size(&graph) * 3 / 10);
    free(grown.arcs);
    superblocks_free(&plan);
    free(facts);
    graph_free(&graph);
}

static void every_kind_was_planned(struct check *check)
{
    for (unsigned kind = 0; kind < ARRAY_SIZE(n_planned); kind++)
        CHECK_RANGE(check, n_planned[kind], 10, UINT32_MAX);
}

static void a_tail_is_copied_only_if_it_pays(struct check *check)
{
    struct graph graph = graph_of(6, diamond, ARRAY_SIZE(diamond));
    struct block_facts facts[6] = {{.obstacle = "no"}, {.obstacle = "no"}};
    struct superblock_plan plan;
    superblocks_plan(&plan, &graph, facts, usual_limits, graph_weight(&graph));
    if (CHECK_RANGE(check, plan.n_paths, 1, 2))
        CHECK(check, plan.paths[0].kind == COPY_TAIL && plan.paths[0].after == 4 &&
                         plan.paths[0].length == 1 && plan.originals[0] == 5);
    superblocks_free(&plan);
    superblocks_plan(&plan, &graph, facts, usual_limits, 1000000 * graph_weight(&graph));
    CHECK_EQUAL(check, plan.n_paths, 0);
    superblocks_free(&plan);
    graph_free(&graph);
}

static void hot_blocks_stay_connected(struct check *check)
{
    struct rng rng = {check->seed};
    struct graph graph = counted_graph(&rng);
    for (uint32_t b = GRAPH_FIRST_BLOCK; b < graph.n_blocks; b++)
        graph.blocks[b].count <<= rng_one_in(&rng, 5) ? 30 : 0;
    bool *cold = XNEWVEC(bool, graph.n_blocks), *reached = XCNEWVEC(bool, graph.n_blocks);
    split_choose(&graph, graph_weight(&graph), cold);
    reached[GRAPH_ENTRY] = true;
    for (uint32_t round = 0; round < graph.n_blocks; round++)
        for (const struct arc *arc = graph.arcs; arc < graph.arcs + graph.n_arcs; arc++)
            reached[arc->to] |= reached[arc->from] && !cold[arc->to];
    for (uint32_t b = GRAPH_FIRST_BLOCK; b < graph.n_blocks; b++) {
        CHECK(check, cold[b] || reached[b]);
        CHECK(check, cold[b] || graph.blocks[b].count > 0);
        CHECK(check, !cold[b] || graph.blocks[b].count >> 30 < 1000);
    }
    free(reached);
    free(cold);
    graph_free(&graph);
}

/* Block 3 is the way into the loop, 5 is rare within it, and 6 never ran.  */
static void rare_blocks_go_unless_on_the_way(struct check *check)
{
    static const uint32_t rows[][3] = {{0, 2, 1}, {2, 3, 1}, {2, 6, 0},
                                       {3, 4, 1}, {4, 1, 1}, {4, 4, 100000000},
                                       {4, 5, 2}, {5, 4, 2}, {6, 1, 0}};
    struct graph graph = graph_of(7, rows, ARRAY_SIZE(rows));
    bool cold[7];
    split_choose(&graph, graph_weight(&graph), cold);
    CHECK(check, memcmp(cold, (bool[7]){[5] = true, [6] = true}, sizeof cold) == 0);
    /* In a function that matters less, only what never ran goes.  */
    split_choose(&graph, 1000 * graph_weight(&graph), cold);
    CHECK(check, memcmp(cold, (bool[7]){[6] = true}, sizeof cold) == 0);
    graph_free(&graph);
}

/* A block of weight 0.15 branches 90/10.  The wrong arc costs 13.5% - 1.5%.  */
static void wrong_arc_loses_the_difference(struct check *check)
{
    static const uint32_t right[][3] = {
        {0, 2, 150}, {2, 3, 135}, {2, 4, 15}, {3, 1, 135}, {4, 1, 15}};
    static const uint32_t wrong[][3] = {
        {0, 2, 150}, {2, 3, 15}, {2, 4, 135}, {3, 1, 15}, {4, 1, 135}};
    struct graph truth = graph_of(5, right, 5), estimate = graph_of(5, wrong, 5);
    const struct graph *estimates[] = {&truth, &estimate, NULL};
    const uint64_t thousandths[] = {0, 120, 135};
    for (unsigned i = 0; i < ARRAY_SIZE(estimates); i++) {
        uint64_t *losses = traces_lost(&truth, estimates[i]);
        CHECK_EQUAL(check, losses[2], thousandths[i]);
        CHECK_EQUAL(check, losses[3] + losses[4], 0);
        free(losses);
    }
    graph_free(&truth);
    graph_free(&estimate);
}

int main(void)
{
    struct check_suite suite = {0};
    check_run_seeds(&suite, "traces partition the blocks", traces_partition, 1000);
    check_run(&suite, "a trace follows the likely arm, within its limits",
              trace_follows_the_likely_arm);
    check_run(&suite, "a wrong arc loses the difference", wrong_arc_loses_the_difference);
    check_run_seeds(&suite, "a superblock has one entrance", superblocks_have_one_entrance, 3000);
    check_run(&suite, "those graphs drew every kind of copy", every_kind_was_planned);
    check_run(&suite, "a tail is copied only if it pays", a_tail_is_copied_only_if_it_pays);
    check_run_seeds(&suite, "splitting leaves the hot blocks connected", hot_blocks_stay_connected,
                    500);
    check_run(&suite, "rare blocks go, unless on the way to hot ones",
              rare_blocks_go_unless_on_the_way);
    return check_exit_status(&suite);
}
