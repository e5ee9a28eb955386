/* Flow inference: small graphs whose answers are known, then properties of random ones.  */
#include "profdb/infer/infer.h"
#include "profdb/infer/simplex.h"
#include "testsuite/unit/support/check.h"
#include "testsuite/unit/support/random-graph.h"

#include <libiberty.h>
#include <partition.h>
#include <string.h>

enum {
    MAX_BLOCKS = 64,
    MAX_ARCS = 8 * MAX_BLOCKS,
    N_SEEDS = 2000
};

struct problem {
    struct graph graph;
    uint8_t block_trust[MAX_BLOCKS], arc_trust[MAX_ARCS];
};

struct given_arc {
    uint32_t from, to;
    enum trust trust;
    uint64_t count;
};

/* A graph with the given arcs, and nothing known about its blocks.  */
#define SKETCH(n_blocks, ...)                                                                      \
    sketch(n_blocks, (struct given_arc[]){__VA_ARGS__},                                            \
           ARRAY_SIZE(((struct given_arc[]){__VA_ARGS__})))

static struct problem sketch(uint32_t n_blocks, const struct given_arc *arcs, uint32_t n_arcs)
{
    struct problem p = {0};
    graph_init(&p.graph, n_blocks, n_arcs);
    for (uint32_t a = 0; a < n_arcs; a++) {
        p.graph.arcs[a] = (struct arc){arcs[a].count, arcs[a].from, arcs[a].to, ARC_ALWAYS, 0};
        p.arc_trust[a] = arcs[a].trust;
    }
    return p;
}

static void solve(struct check *check, struct problem *p, bool cut_frames)
{
    infer_flow(&p->graph, &(struct evidence){p->block_trust, p->arc_trust, cut_frames});
    CHECK_EQUAL(check, first_unsound_block(&p->graph, cut_frames), GRAPH_NONE);
    CHECK_EQUAL(check, first_stranded_block(&p->graph), GRAPH_NONE);
}

#define EXPECT_ARCS(check, p, ...) expect_arcs(check, p, (uint64_t[]){__VA_ARGS__})

/* Also frees the graph.  */
static void expect_arcs(struct check *check, struct problem *p, const uint64_t *counts)
{
    for (uint32_t a = 0; a < p->graph.n_arcs; a++)
        check_that(check, p->graph.arcs[a].count == counts[a], "arc %u is %" PRIu64, a,
                   p->graph.arcs[a].count);
    graph_free(&p->graph);
}

static void least_trusted_count_moves(struct check *check)
{
    struct problem p =
        SKETCH(5, {0, 2, TRUST_MEASURED, 100}, {2, 3, TRUST_LIKELY, 70}, {2, 4, TRUST_GUESSED, 50},
               {3, 1, TRUST_NONE, 9}, {4, 1, TRUST_NONE, 9});
    solve(check, &p, false);
    EXPECT_ARCS(check, &p, 100, 70, 30, 70, 30);
}

static void cold_arm_stays_cold(struct check *check)
{
    struct problem p = SKETCH(4, {0, 2, TRUST_MEASURED, 100}, {2, 1, TRUST_LIKELY, 0},
                              {2, 3, TRUST_LIKELY, 80}, {3, 1, TRUST_LIKELY, 80});
    solve(check, &p, false);
    EXPECT_ARCS(check, &p, 100, 0, 100, 100);
}

static void block_counts_give_arcs(struct check *check)
{
    struct problem p = SKETCH(5, {0, 2, TRUST_NONE, 0}, {2, 3, TRUST_NONE, 0},
                              {2, 4, TRUST_NONE, 0}, {3, 4, TRUST_NONE, 0}, {4, 1, TRUST_NONE, 0});
    memset(&p.block_trust[2], TRUST_LIKELY, 3);
    p.graph.blocks[2].count = p.graph.blocks[4].count = 100;
    p.graph.blocks[3].count = 30;
    solve(check, &p, false);
    EXPECT_ARCS(check, &p, 100, 30, 70, 30, 100);
}

static void cut_frame_ends_in_a_call(struct check *check)
{
    struct problem p =
        SKETCH(6, {0, 2, TRUST_MEASURED, 10}, {2, 5, TRUST_NONE, 0}, {2, 3, TRUST_NONE, 0},
               {3, 4, TRUST_NONE, 0}, {4, 1, TRUST_MEASURED, 9});
    p.graph.blocks[3].flags = BLOCK_OPEN_END;
    solve(check, &p, true);
    EXPECT_ARCS(check, &p, 10, 0, 10, 9, 9);
}

static void entry_outweighs_other_counters(struct check *check)
{
    struct problem p = SKETCH(4, {0, 2, TRUST_MEASURED, 10}, {2, 3, TRUST_MEASURED, 12},
                              {3, 1, TRUST_MEASURED, 12});
    solve(check, &p, false);
    EXPECT_ARCS(check, &p, 10, 10, 10);
}

static void stranded_loop_is_entered(struct check *check)
{
    struct problem p =
        SKETCH(4, {0, 2, TRUST_MEASURED, 10}, {2, 1, TRUST_LIKELY, 10}, {2, 3, TRUST_LIKELY, 0},
               {3, 3, TRUST_LIKELY, 500}, {3, 1, TRUST_LIKELY, 0});
    solve(check, &p, false);
    EXPECT_ARCS(check, &p, 10, 9, 1, 500, 1);
}

static void resumed_loop_keeps_zero_entries(struct check *check)
{
    struct problem p = SKETCH(3, {0, 2, TRUST_MEASURED, 0}, {2, 2, TRUST_MEASURED, 500},
                              {2, 1, TRUST_MEASURED, 0});
    solve(check, &p, true);
    EXPECT_ARCS(check, &p, 0, 500, 0);
}

static void unreachable_loop_is_dropped(struct check *check)
{
    struct problem p =
        SKETCH(4, {0, 2, TRUST_LIKELY, 5}, {2, 1, TRUST_LIKELY, 5}, {3, 3, TRUST_LIKELY, 500});
    solve(check, &p, false);
    EXPECT_ARCS(check, &p, 5, 5, 0);
}

static void expected_leak_stays(struct check *check)
{
    struct problem p = SKETCH(3, {0, 2, TRUST_MEASURED, 10}, {2, 1, TRUST_GUESSED, 10});
    struct block_leaks leaks[3] = {[2] = {.departures = 3}};
    infer_flow_with_hints(&p.graph, &(struct evidence){p.block_trust, p.arc_trust, false},
                          &(struct flow_hints){.leaks = leaks});
    EXPECT_ARCS(check, &p, 10, 7);
}

static void floor_beats_likely_counts(struct check *check)
{
    struct problem p = SKETCH(4, {0, 2, TRUST_MEASURED, 100}, {2, 1, TRUST_GUESSED, 50},
                              {2, 3, TRUST_LIKELY, 100}, {3, 1, TRUST_LIKELY, 100});
    uint64_t floors[4] = {[1] = 7};
    infer_flow_with_hints(&p.graph, &(struct evidence){p.block_trust, p.arc_trust, false},
                          &(struct flow_hints){.floors = floors});
    EXPECT_ARCS(check, &p, 100, 7, 93, 93);
}

static void huge_counts_are_exact(struct check *check)
{
    const uint64_t half = UINT64_C(1) << 63;
    struct problem p = SKETCH(4, {0, 2, TRUST_MEASURED, half + 5}, {2, 1, TRUST_MEASURED, 3},
                              {2, 3, TRUST_NONE, 0}, {3, 1, TRUST_NONE, 0});
    solve(check, &p, false);
    EXPECT_ARCS(check, &p, half + 5, 3, half + 2, half + 2);
}

static struct problem random_problem(struct rng *rng)
{
    struct problem p = {0};
    random_graph(&p.graph, rng, 3 + rng_below(rng, MAX_BLOCKS - 2));
    return p;
}

static void sound_counts_do_not_change(struct check *check)
{
    struct rng rng = {check->seed};
    struct problem p = random_problem(&rng);
    bool cut_frames = rng_one_in(&rng, 2);
    struct graph truth;

    random_walks(&p.graph, &rng, 50, WALK_LEAKS | (cut_frames ? WALK_CUTS : 0));
    graph_copy(&truth, &p.graph);
    for (uint32_t b = 0; b < p.graph.n_blocks; b++)
        p.block_trust[b] = TRUST_GUESSED + rng_below(&rng, 3);
    for (uint32_t a = 0; a < p.graph.n_arcs; a++)
        p.arc_trust[a] = TRUST_GUESSED + rng_below(&rng, 3);
    solve(check, &p, cut_frames);
    CHECK(check, same_counts(&p.graph, &truth));
    graph_free(&truth);
    graph_free(&p.graph);
}

static void any_counts_become_sound(struct check *check)
{
    struct rng rng = {check->seed};
    struct problem p = random_problem(&rng);
    uint32_t max_shift = 1 + rng_below(&rng, 64);

    for (uint32_t b = 0; b < p.graph.n_blocks; b++) {
        p.graph.blocks[b].count = rng_next(&rng) >> rng_below(&rng, max_shift);
        p.block_trust[b] = rng_below(&rng, TRUST_MEASURED + 1);
    }
    for (uint32_t a = 0; a < p.graph.n_arcs; a++) {
        p.graph.arcs[a].count =
            rng_one_in(&rng, 2) ? 0 : rng_next(&rng) >> rng_below(&rng, max_shift);
        p.arc_trust[a] = rng_below(&rng, TRUST_MEASURED + 1);
    }
    solve(check, &p, rng_one_in(&rng, 2));
    graph_free(&p.graph);
}

/* Trusts arc 0 and the arcs off a spanning tree, as instrumentation would.  */
static void place_counters(struct problem *p)
{
    partition joined = partition_new(p->graph.n_blocks);
    for (uint32_t a = 0; a < p->graph.n_arcs; a++) {
        const struct arc *arc = &p->graph.arcs[a];
        if (a == 0 || partition_find(joined, arc->from) == partition_find(joined, arc->to))
            p->arc_trust[a] = TRUST_MEASURED;
        else
            partition_union(joined, arc->from, arc->to);
    }
    partition_delete(joined);
}

static uint64_t total_leaks(const struct graph *graph)
{
    uint64_t total = 2 * graph_weight(graph);
    for (uint32_t a = 0; a < graph->n_arcs; a++) {
        const struct arc *arc = &graph->arcs[a];
        total -= arc->count * ((arc->from != GRAPH_ENTRY) + (arc->to != GRAPH_EXIT));
    }
    return total;
}

static void kills_keep_counters(struct check *check)
{
    struct rng rng = {check->seed};
    struct problem p = random_problem(&rng);
    struct graph truth;

    uint32_t n_cut = random_walks(&p.graph, &rng, 20, WALK_CUTS);
    graph_copy(&truth, &p.graph);
    place_counters(&p);
    solve(check, &p, true);
    for (uint32_t a = 0; a < p.graph.n_arcs; a++)
        if (p.arc_trust[a] == TRUST_MEASURED)
            CHECK_EQUAL(check, p.graph.arcs[a].count, truth.arcs[a].count);
    CHECK_RANGE(check, total_leaks(&p.graph), 0, n_cut);
    CHECK(check, n_cut > 0 || same_counts(&p.graph, &truth));
    graph_free(&truth);
    graph_free(&p.graph);
}

/* Bellman and Ford's test: a flow is the cheapest unless some cycle of changes saves money.  */
static bool can_save(const struct simplex_edge *segments, uint32_t n_segments)
{
    int64_t distance[MAX_BLOCKS] = {0};
    bool changed = true;

    for (uint32_t round = 0; round <= MAX_BLOCKS && changed; round++) {
        changed = false;
        for (const struct simplex_edge *p = segments; p < segments + n_segments; p++) {
            if (p->flow < p->capacity && distance[p->from] + p->cost < distance[p->to]) {
                distance[p->to] = distance[p->from] + p->cost;
                changed = true;
            }
            if (p->flow > 0 && distance[p->to] - p->cost < distance[p->from]) {
                distance[p->from] = distance[p->to] - p->cost;
                changed = true;
            }
        }
    }
    return changed;
}

static void simplex_is_optimal(struct check *check)
{
    struct rng rng = {check->seed};
    uint32_t n_nodes = 1 + rng_below(&rng, MAX_BLOCKS), n_segments = rng_below(&rng, MAX_ARCS);
    struct simplex_edge segments[MAX_ARCS];
    simplex_amount supply[MAX_BLOCKS] = {0};

    for (struct simplex_edge *p = segments; p < segments + n_segments; p++) {
        p->from = rng_below(&rng, n_nodes);
        p->to = rng_below(&rng, n_nodes);
        p->cost = (int64_t)rng_below(&rng, 20) - 8;
        p->capacity = 1 + rng_below(&rng, 5);
        p->flow = p->capacity * rng_below(&rng, 2);
        /* Supplies that come from some flow can be met.  */
        uint32_t feasible = rng_below(&rng, p->capacity + 1);
        supply[p->from] += feasible;
        supply[p->to] -= feasible;
    }
    simplex_solve(segments, n_segments, supply, n_nodes);
    for (struct simplex_edge *p = segments; p < segments + n_segments; p++) {
        CHECK_RANGE(check, p->flow, 0, p->capacity);
        supply[p->from] -= p->flow;
        supply[p->to] += p->flow;
    }
    for (uint32_t n = 0; n < n_nodes; n++)
        CHECK(check, supply[n] == 0);
    CHECK(check, !can_save(segments, n_segments));
}

int main(void)
{
    struct check_suite suite = {0};

    check_run(&suite, "the least trusted count moves", least_trusted_count_moves);
    check_run(&suite, "an arm that never ran stays cold", cold_arm_stays_cold);
    check_run(&suite, "block counts give arc counts", block_counts_give_arcs);
    check_run(&suite, "a cut frame ends in a call", cut_frame_ends_in_a_call);
    check_run(&suite, "the entry outweighs other counters", entry_outweighs_other_counters);
    check_run(&suite, "a stranded loop is entered", stranded_loop_is_entered);
    check_run(&suite, "a resumed loop keeps zero entries", resumed_loop_keeps_zero_entries);
    check_run(&suite, "an unreachable loop is dropped", unreachable_loop_is_dropped);
    check_run(&suite, "an expected leak stays", expected_leak_stays);
    check_run(&suite, "a floor beats likely counts", floor_beats_likely_counts);
    check_run(&suite, "huge counts are exact", huge_counts_are_exact);
    check_run_seeds(&suite, "sound counts do not change", sound_counts_do_not_change, N_SEEDS);
    check_run_seeds(&suite, "any counts become sound", any_counts_become_sound, N_SEEDS);
    check_run_seeds(&suite, "kills keep counters and leak little", kills_keep_counters, N_SEEDS);
    check_run_seeds(&suite, "simplex finds the cheapest flow", simplex_is_optimal, N_SEEDS);
    return check_exit_status(&suite);
}
