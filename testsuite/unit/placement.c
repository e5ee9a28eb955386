/* Counter placement and the flow solver: random walks are counted as the instrumented code would
   count them, and the solver must give back what the walks did.  */
#include "profdb/counters/solve.h"
#include "profdb/graph/network.h"
#include "testsuite/unit/support/check.h"
#include "testsuite/unit/support/random-graph.h"

#include <libiberty.h>
#include <stdlib.h>

enum {
    MAX_BLOCKS = 48,
    MAX_LINKS = (8 + 3) * MAX_BLOCKS,
    N_WALKS = 30,
    N_SEEDS = 3000
};

struct trial {
    struct rng rng;
    struct graph graph; /* Its counts are the frequencies that the plan expects.  */
    struct adjacency adjacency;
    struct plan plan;
    bool counted[MAX_LINKS];
};

/* As in compiled code: every arc of a computed goto is unsplittable, and the odd block sealed.  */
static void add_obstacles(struct trial *trial)
{
    const uint32_t *first_out = trial->adjacency.first_out;
    for (uint32_t b = GRAPH_FIRST_BLOCK; b < trial->graph.n_blocks; b++) {
        if (rng_one_in(&trial->rng, 12))
            trial->graph.blocks[b].flags |= BLOCK_SEALED;
        if (rng_one_in(&trial->rng, 6))
            for (uint32_t a = first_out[b]; a < first_out[b + 1]; a++)
                trial->graph.arcs[a].flags |= ARC_UNSPLITTABLE;
    }
}

static void trial_init(struct trial *trial, uint64_t seed, bool obstacles)
{
    *trial = (struct trial){.rng = {seed}};
    random_graph(&trial->graph, &trial->rng, 3 + rng_below(&trial->rng, MAX_BLOCKS - 2));
    adjacency_init(&trial->adjacency, &trial->graph);
    if (obstacles)
        add_obstacles(trial);
    /* Few walks leave many ties and zeros.  */
    random_walks(&trial->graph, &trial->rng, rng_below(&trial->rng, N_WALKS), 0);
    plan_counters(&trial->plan, &trial->graph);
    for (uint32_t i = 0; i < trial->plan.n_counters; i++)
        trial->counted[trial->plan.links[i]] = true;
}

static void trial_free(struct trial *trial)
{
    plan_free(&trial->plan);
    adjacency_free(&trial->adjacency);
    graph_free(&trial->graph);
}

static void copy_with_counts(struct graph *copy, const struct graph *graph, uint64_t count)
{
    graph_copy(copy, graph);
    for (uint32_t b = 0; b < copy->n_blocks; b++)
        copy->blocks[b].count = count;
    for (uint32_t a = 0; a < copy->n_arcs; a++)
        copy->arcs[a].count = count;
}

static uint64_t link_count(const struct graph *graph, uint32_t number)
{
    return number < graph->n_arcs ? graph->arcs[number].count
                                  : graph->blocks[number - graph->n_arcs].count;
}

struct run {
    struct graph truth, solved;
    bool whole;
};

/* Walks the graph, with other biases than the plan expects, and solves from the counters.  */
static struct run run_trial(struct trial *trial, unsigned walk_flags, uint64_t factor)
{
    struct run run;
    uint64_t values[MAX_LINKS];

    copy_with_counts(&run.truth, &trial->graph, 0);
    random_walks(&run.truth, &trial->rng, N_WALKS, walk_flags);
    for (uint32_t b = 0; b < run.truth.n_blocks; b++)
        run.truth.blocks[b].count *= factor;
    for (uint32_t a = 0; a < run.truth.n_arcs; a++)
        run.truth.arcs[a].count *= factor;
    for (uint32_t i = 0; i < trial->plan.n_counters; i++)
        values[i] = link_count(&run.truth, trial->plan.links[i]);

    copy_with_counts(&run.solved, &trial->graph, 0);
    run.whole = solve_counts(&run.solved, &trial->plan, values);
    return run;
}

static void run_free(struct run *run)
{
    graph_free(&run->truth);
    graph_free(&run->solved);
}

static void check_exact(struct check *check, unsigned walk_flags, uint64_t factor)
{
    struct trial trial;
    trial_init(&trial, check->seed, false);
    struct run run = run_trial(&trial, walk_flags, factor);
    CHECK(check, run.whole);
    CHECK(check, same_counts(&run.solved, &run.truth));
    run_free(&run);
    trial_free(&trial);
}

static void plain_walks_are_exact(struct check *check)
{
    check_exact(check, 0, 1);
}

static void leaking_walks_are_exact(struct check *check)
{
    check_exact(check, WALK_LEAKS, 1);
}

/* The largest counts come near 2^64.  */
static void huge_counts_are_exact(struct check *check)
{
    check_exact(check, WALK_LEAKS, UINT64_MAX / (N_WALKS * 21 * MAX_BLOCKS));
}

static void cut_walks_are_repaired(struct check *check)
{
    struct trial trial;
    trial_init(&trial, check->seed, check->seed % 2);
    struct run run = run_trial(&trial, WALK_LEAKS | WALK_CUTS, 1);
    CHECK_EQUAL(check, run.solved.arcs[0].count, run.truth.arcs[0].count);
    CHECK_EQUAL(check, run.solved.blocks[GRAPH_ENTRY].count, run.truth.arcs[0].count);
    CHECK_EQUAL(check, first_unsound_block(&run.solved, true), GRAPH_NONE);
    for (uint32_t i = 0; i < trial.plan.n_counters; i++) {
        uint32_t link = trial.plan.links[i];
        /* A cut elsewhere can look like a second return, which adds to an open block's count.  */
        bool may_rise = run.whole && link >= trial.graph.n_arcs &&
                        trial.graph.blocks[link - trial.graph.n_arcs].flags &
                            (BLOCK_OPEN_END | BLOCK_OPEN_START);
        uint64_t value = link_count(&run.truth, link);
        CHECK_RANGE(check, link_count(&run.solved, link), value, may_rise ? UINT64_MAX : value);
    }
    run_free(&run);
    trial_free(&trial);
}

/* Where uncountable links form a cycle the solver must infer, and must then say so.  */
static void obstacles_are_exact_or_flagged(struct check *check)
{
    struct trial trial;
    trial_init(&trial, check->seed, true);
    struct run run = run_trial(&trial, WALK_LEAKS, 1);
    CHECK_EQUAL(check, run.solved.arcs[0].count, run.truth.arcs[0].count);
    CHECK_EQUAL(check, first_unsound_block(&run.solved, true), GRAPH_NONE);
    CHECK(check, !run.whole || same_counts(&run.solved, &run.truth));
    run_free(&run);
    trial_free(&trial);
}

/* The network is connected, so its flows have links - nodes + 1 degrees of freedom, and no fewer
   counters can fix them.  Each block adds two nodes and an inner link to the root.  */
static void counters_are_fewest(struct check *check)
{
    struct trial trial;
    trial_init(&trial, check->seed, false);
    const struct graph *graph = &trial.graph;
    uint32_t freedom = graph->n_arcs - (graph->n_blocks - GRAPH_FIRST_BLOCK);
    for (uint32_t b = GRAPH_FIRST_BLOCK; b < graph->n_blocks; b++)
        freedom += !!(graph->blocks[b].flags & BLOCK_OPEN_END) +
                   !!(graph->blocks[b].flags & BLOCK_OPEN_START);
    CHECK_EQUAL(check, trial.plan.n_counters, freedom);
    CHECK(check, trial.counted[0]);
    trial_free(&trial);
}

static void counters_avoid_obstacles(struct check *check)
{
    struct trial trial;
    trial_init(&trial, check->seed, true);
    const struct graph *graph = &trial.graph;
    CHECK(check, trial.counted[0]);
    for (uint32_t i = 0; i < trial.plan.n_counters; i++) {
        uint32_t link = trial.plan.links[i];
        enum link_kind kind = network_link(graph, link).kind;
        if (!CHECK(check, kind == LINK_ARC || kind == LINK_INNER))
            break;
        struct counter_location location = plan_location(graph, &trial.adjacency, link);
        if (location.kind == AT_TRANSITION)
            CHECK(check, !(graph->arcs[location.index].flags & ARC_UNSPLITTABLE));
        if (location.kind == AT_BLOCK_START)
            CHECK(check, !(graph->blocks[location.index].flags & BLOCK_SEALED));
    }
    trial_free(&trial);
}

/* The rule of placement.h, worked out from the arcs alone.  */
static struct counter_location expected_site(const struct graph *graph, uint32_t link)
{
    if (link >= graph->n_arcs)
        return (struct counter_location){AT_BLOCK_START, link - graph->n_arcs};

    const struct arc *arc = &graph->arcs[link];
    uint32_t n_successors = 0, n_predecessors = 0;
    for (uint32_t a = 0; a < graph->n_arcs; a++) {
        n_successors += graph->arcs[a].from == arc->from;
        n_predecessors += graph->arcs[a].to == arc->to;
    }
    /* The entry and the exit hold no code, and an open start also runs by no arc.  */
    if (n_successors == 1 && arc->from != GRAPH_ENTRY)
        return (struct counter_location){AT_BLOCK_END, arc->from};
    if (n_predecessors == 1 && arc->to != GRAPH_EXIT &&
        !(graph->blocks[arc->to].flags & (BLOCK_OPEN_START | BLOCK_SEALED)))
        return (struct counter_location){AT_BLOCK_START, arc->to};
    return (struct counter_location){AT_TRANSITION, link};
}

static void sites_follow_the_rule(struct check *check)
{
    struct trial trial;
    trial_init(&trial, check->seed, true);
    for (uint32_t link = 0; link < trial.graph.n_arcs + trial.graph.n_blocks; link++) {
        if (network_link(&trial.graph, link).kind == LINK_ABSENT)
            continue;
        struct counter_location location = plan_location(&trial.graph, &trial.adjacency, link);
        struct counter_location expected = expected_site(&trial.graph, link);
        CHECK_EQUAL(check, location.kind, expected.kind);
        CHECK_EQUAL(check, location.index, expected.index);
    }
    trial_free(&trial);
}

/* What counting a link would cost.  A transition pays for a jump too, and for its room even if it
   never runs.  A leak costs more than any sum of other links.  */
static uint64_t link_weight(const struct graph *graph, uint32_t number)
{
    if (network_link(graph, number).kind == LINK_LEAK)
        return UINT64_C(1) << 40;
    uint64_t count = link_count(graph, number);
    return expected_site(graph, number).kind == AT_TRANSITION ? 2 * (count + 1) : count;
}

/* By Prim's algorithm, to be independent of the Kruskal's under test.  Arc 0 is left out.  */
static uint64_t heaviest_tree(const struct graph *graph)
{
    bool reached[2 * MAX_BLOCKS] = {[NETWORK_ROOT] = true};
    uint64_t total = 0;
    for (;;) {
        struct link best = {LINK_ABSENT, 0, 0, 0};
        uint64_t best_weight = 0;
        for (uint32_t number = 1; number < network_links(graph); number++) {
            struct link link = network_link(graph, number);
            if (link.kind == LINK_ABSENT || reached[link.from] == reached[link.to])
                continue;
            uint64_t weight = link_weight(graph, number);
            if (best.kind == LINK_ABSENT || weight > best_weight) {
                best = link;
                best_weight = weight;
            }
        }
        if (best.kind == LINK_ABSENT)
            return total;
        reached[best.from] = reached[best.to] = true;
        total += best_weight;
    }
}

static void tree_is_heaviest(struct check *check)
{
    struct trial trial;
    trial_init(&trial, check->seed, false);
    uint64_t total = 0;
    for (uint32_t number = 0; number < network_links(&trial.graph); number++)
        if (network_link(&trial.graph, number).kind != LINK_ABSENT && !trial.counted[number])
            total += link_weight(&trial.graph, number);
    CHECK_EQUAL(check, total, heaviest_tree(&trial.graph));
    trial_free(&trial);
}

static struct graph small_graph(uint32_t n_blocks, const struct arc *arcs, uint32_t n_arcs)
{
    struct graph graph;
    graph_init(&graph, n_blocks, n_arcs);
    for (uint32_t a = 0; a < n_arcs; a++) {
        graph.arcs[a] = arcs[a];
        graph.blocks[arcs[a].to].count += arcs[a].count;
    }
    graph.blocks[GRAPH_ENTRY].count = arcs[0].count;
    return graph;
}

/* Takes TRUTH over, and plans for its own counts.  */
static void check_small_graph(struct check *check, struct graph truth, uint32_t n_counters)
{
    struct plan plan;
    struct graph solved;
    uint64_t values[MAX_LINKS];

    plan_counters(&plan, &truth);
    CHECK_EQUAL(check, plan.n_counters, n_counters);
    for (uint32_t i = 0; i < plan.n_counters; i++)
        values[i] = link_count(&truth, plan.links[i]);
    copy_with_counts(&solved, &truth, 0);
    CHECK(check, solve_counts(&solved, &plan, values));
    CHECK(check, same_counts(&solved, &truth));
    plan_free(&plan);
    graph_free(&solved);
    graph_free(&truth);
}

static void endless_loop_is_exact(struct check *check)
{
    static const struct arc arcs[] = {
        {3, GRAPH_ENTRY, 2, 0, 0}, {3, 2, 3, 0, 0}, {997, 3, 3, 0, 0}};
    check_small_graph(check, small_graph(4, arcs, ARRAY_SIZE(arcs)), 2);
}

/* Block 2 calls fork, so it is left twice as often as it is entered.  */
static void second_return_is_exact(struct check *check)
{
    static const struct arc arcs[] = {{5, GRAPH_ENTRY, 2, 0, 0},
                                      {5, 2, 3, ARC_IF_TRUE, 0},
                                      {5, 2, GRAPH_EXIT, ARC_IF_FALSE, 0},
                                      {5, 3, GRAPH_EXIT, 0, 0}};
    struct graph graph = small_graph(4, arcs, ARRAY_SIZE(arcs));
    graph.blocks[2].flags = BLOCK_OPEN_END;
    graph.blocks[2].count = 10;
    check_small_graph(check, graph, 3);
}

/* An interpreter whose one dispatch block, 2, jumps to three handlers.  */
static void computed_goto_is_exact(struct check *check)
{
    static const struct arc arcs[] = {{4, GRAPH_ENTRY, 2, 0, 0},
                                      {700, 2, 3, ARC_FIRST_CASE, ARC_UNSPLITTABLE},
                                      {90, 2, 4, ARC_FIRST_CASE + 1, ARC_UNSPLITTABLE},
                                      {4, 2, 5, ARC_FIRST_CASE + 2, ARC_UNSPLITTABLE},
                                      {700, 3, 2, 0, 0},
                                      {90, 4, 2, 0, 0},
                                      {4, 5, GRAPH_EXIT, 0, 0}};
    check_small_graph(check, small_graph(6, arcs, ARRAY_SIZE(arcs)), 3);
}

int main(void)
{
    struct check_suite suite = {0};

    check_run(&suite, "an endless loop is exact", endless_loop_is_exact);
    check_run(&suite, "a second return is exact", second_return_is_exact);
    check_run(&suite, "a computed goto is exact", computed_goto_is_exact);
    check_run_seeds(&suite, "plain walks are exact", plain_walks_are_exact, N_SEEDS);
    check_run_seeds(&suite, "walks through open blocks are exact", leaking_walks_are_exact,
                    N_SEEDS);
    check_run_seeds(&suite, "huge counts are exact", huge_counts_are_exact, N_SEEDS);
    check_run_seeds(&suite, "cut walks keep every counter", cut_walks_are_repaired, N_SEEDS);
    check_run_seeds(&suite, "obstacles give exact or flagged counts",
                    obstacles_are_exact_or_flagged, N_SEEDS);
    check_run_seeds(&suite, "the counters are the fewest", counters_are_fewest, N_SEEDS);
    check_run_seeds(&suite, "counters avoid obstacles", counters_avoid_obstacles, N_SEEDS);
    check_run_seeds(&suite, "sites follow the rule", sites_follow_the_rule, N_SEEDS);
    check_run_seeds(&suite, "the tree is the heaviest", tree_is_heaviest, N_SEEDS);
    return check_exit_status(&suite);
}
