/* Stale matching: one small edit for each rule, then properties of random edits.  */
#include "profdb/match/match.h"
#include "testsuite/unit/support/check.h"
#include "testsuite/unit/support/random-graph.h"

#include <libiberty.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_BLOCKS = 200,
    N_SEEDS = 1500
};

#define BILLION UINT64_C(1000000000)

/* Reads a graph such as "2:100; a?5.1 3:90 4:10; b 1:90; c 1:10".  Blocks are numbered from the
   entry, skipping the exit.  Each has a letter for its content ("-" for none), perhaps a test's
   shape and constant, and then its arcs' targets and counts: true then false, or default then
   cases.  A case may give its value, as in "7=4:10".  */
static struct graph sketch(const char *text)
{
    struct graph graph;
    char *copy = xstrdup(text);
    uint32_t b = GRAPH_ENTRY, first = 0;

    graph_init(&graph, MAX_BLOCKS, MAX_BLOCKS);
    graph.n_arcs = 0;
    for (char *word = strtok(copy, " "); word; word = strtok(NULL, " ")) {
        struct block *block = &graph.blocks[b];
        struct arc arc = {.from = b};
        uint32_t value = graph.n_arcs - first, given, constant;
        const char *target = word;

        if (sscanf(word, "%*c?%u.%u", &block->test_shape, &constant) == 2)
            block->test = 100 * block->test_shape + constant;
        if (word[1] == '=' && sscanf(word, "%u=", &given) == 1) {
            value = given;
            target += 2;
        }
        if (sscanf(target, "%u:%" SCNu64, &arc.to, &arc.count) > 0) {
            arc.label = value ? ARC_FIRST_CASE + value : ARC_DEFAULT;
            graph.arcs[graph.n_arcs++] = arc;
            graph.blocks[arc.to].count += arc.count;
        } else if (word[0] != '-') {
            block->content = (unsigned char)word[0];
        }
        if (!strchr(word, ';'))
            continue;
        for (uint32_t a = first, degree = graph.n_arcs - first; degree <= 2 && a < graph.n_arcs;
             a++)
            graph.arcs[a].label = degree == 1 ? ARC_ALWAYS : ARC_IF_TRUE + a - first;
        first = graph.n_arcs;
        b = b == GRAPH_ENTRY ? GRAPH_FIRST_BLOCK : b + 1;
    }
    graph.n_blocks = b;
    graph.blocks[GRAPH_ENTRY].count = graph.arcs[0].count;
    free(copy);
    return graph;
}

struct outcome {
    struct match_result result;
    uint64_t counts[MAX_BLOCKS];
    bool guessed[MAX_BLOCKS];
};

/* Rewrites CURRENT's counts, with all arcs of a block estimated alike.  */
static struct outcome match(struct check *check, const struct graph *old, struct graph *current)
{
    struct outcome outcome = {0};
    double *estimates = XCNEWVEC(double, current->n_arcs);
    struct adjacency adjacency;

    CHECK(check, graph_is_well_formed(current));
    adjacency_init(&adjacency, current);
    for (uint32_t a = 0; a < current->n_arcs; a++) {
        const uint32_t *first_out = &adjacency.first_out[current->arcs[a].from];
        estimates[a] = 1.0 / (first_out[1] - first_out[0]);
        current->arcs[a].count = UINT64_MAX;
    }
    for (uint32_t b = 0; b < current->n_blocks; b++)
        current->blocks[b].count = UINT64_MAX;
    outcome.result = match_counts(old, current, estimates, outcome.guessed);
    for (uint32_t b = 0; b < current->n_blocks; b++)
        outcome.counts[b] = current->blocks[b].count;
    CHECK_EQUAL(check, first_stranded_block(current), GRAPH_NONE);
    CHECK_EQUAL(check, current->arcs[0].count, old->arcs[0].count);
    adjacency_free(&adjacency);
    free(estimates);
    return outcome;
}

static struct outcome match_sketches(struct check *check, const char *before, const char *after)
{
    struct graph old = sketch(before), current = sketch(after);
    struct outcome outcome = match(check, &old, &current);
    CHECK_EQUAL(check, first_unsound_block(&current, false), GRAPH_NONE);
    graph_free(&old);
    graph_free(&current);
    return outcome;
}

#define DIAMOND "2:1000; a?5.1 3:900 4:100; b 5:900; c 5:100; d 1:1000;"
#define SWITCH "2:1000; a?5.1 3:0 4:700 5:200 6:100; b 7:0; c 7:700; d 7:200; e 7:100; f 1:1000;"
#define HOT_LOOP "2:1; a?5.1 3:1000000000 4:1; b 2:1000000000; c 1:1;"

/* An edit, and the bounds on one block of the result.  */
static const struct example {
    const char *name, *before, *after;
    uint32_t block;
    uint64_t low, high;
    uint32_t branch; /* A block, and whether it is marked as guessed.  */
    bool guessed;
} examples[] = {
    {"swapped arms follow their condition", DIAMOND, "2; a?5.1 4 3; c 5; b 5; d 1;", 4, 900, 900, 2,
     false},
    {"an inverted test swaps its arms' counts", DIAMOND, "2; a?5.1 4 3; b 5; c 5; d 1;", 3, 100,
     100, 2, false},
    {"a changed constant blends", DIAMOND, "2; a?5.2 3 4; b 5; c 5; d 1;", 3, 700, 700, 2, true},
    {"another test takes the estimates", DIAMOND, "2; a?6.1 3 4; b 5; c 5; d 1;", 3, 500, 500, 2,
     true},
    {"a rewritten arm keeps its count", DIAMOND, "2; a?5.1 3 4; x 5; c 5; d 1;", 3, 900, 900, 2,
     false},
    {"empty blocks are stepped over", DIAMOND, "2; a?5.1 6 4; b 5; c 5; d 1; - 3;", 6, 900, 900, 2,
     false},
    {"a new branch takes the estimates", DIAMOND, "2; a?5.1 3 4; b 6; c 5; d 1; x?7.1 7 5; y 5;", 7,
     450, 450, 6, true},
    {"a new return is neither hot nor cold", DIAMOND,
     "6; a?5.1 3 4; b 5; c 5; d 1; x?7.1 7 2; y 1;", 7, 10, 100, 7, true},
    {"a lone block that gains a branch is usable", "2:80; a 1:80;", "2; a?5.1 3 4; x 5; y 5; z 1;",
     3, 40, 40, 2, true},
    {"a new loop iterates", DIAMOND, "2; a?5.1 3 4; b 6; c 5; d 1; x?7.1 6 5;", 6, 1790, 1800, 6,
     true},
    {"code that never ran stays cold", "2:9; a?5.1 3:0 1:9; b?6.1 4 1; c 1;",
     "2; z?5.1 3 1; b?6.1 4 1; c 1;", 3, 0, 0, 3, false},
    {"an inverted test wakes cold code", "2:80; a?5.1 3:0 1:80; b?6.1 4 1; c 1;",
     "2; a?5.1 1 3; b?6.1 4 1; c 1;", 4, 40, 40, 3, true},
    {"an inverted test scales a loop", "2:100; a?5.1 3:90 1:10; b?6.1 3:810 1:90;",
     "2; a?5.1 1 3; b?6.1 3 1;", 3, 100, 115, 3, false},
    {"a new case is not cold", SWITCH, "2; a?5.1 3 4 5 6 8; b 7; c 7; d 7; e 7; f 1; x 7;", 8, 20,
     200, 2, true},
    {"surviving cases share a dropped one", SWITCH, "2; a?5.1 3 4 3=5; b 6; c 6; e 6; f 1;", 4, 875,
     875, 2, false},
    {"renumbered cases follow their code", SWITCH,
     "2; a?5.1 3 3=4 1=5 2=6; b 7; c 7; d 7; e 7; f 1;", 4, 700, 700, 2, false},
    {"a case rewritten and renumbered keeps its count", SWITCH,
     "2; a?6.1 3 3=4 1=5 2=6; b 7; x 7; d 7; e 7; f 1;", 4, 700, 700, 2, true},
    {"a loop with a new bound keeps its trips", HOT_LOOP, "2; a?5.2 3 4; b 2; c 1;", 3, BILLION,
     BILLION, 2, false},
    {"a loop with another test keeps its trips", HOT_LOOP, "2; a?6.1 3 4; b 2; c 1;", 3, BILLION,
     BILLION, 2, true},
    {"a new exit does not drain a hot loop", HOT_LOOP, "2; a?5.1 5 4; b 2; c 1; x?7.1 6 3; y 1;", 3,
     BILLION - 2, BILLION, 6, true},
    {"new code in a loop entered once is hot", HOT_LOOP, "2; a?5.1 5 4; b 2; c 1; x?7.1 6 3; y 2;",
     6, BILLION / 100, BILLION / 2, 6, true},
    {"a loop survives a rewritten header", HOT_LOOP, "2; x 5; b 2; c 1; y?8.1 6 4; z?9.1 3 4;", 3,
     BILLION - 2, BILLION, 5, true},
    {"an endless loop keeps its count", "2:1; a 2:1000000000;", "2; a 3; x 2;", 3, BILLION,
     BILLION + 1, 2, false},
};

static void run_example(struct check *check)
{
    const struct example *example = examples;
    while (example->name != check->name)
        example++;
    struct outcome outcome = match_sketches(check, example->before, example->after);
    CHECK_RANGE(check, outcome.counts[example->block], example->low, example->high);
    CHECK_EQUAL(check, outcome.guessed[example->branch], example->guessed);
    CHECK(check, outcome.result.usable);
}

static struct graph trained_graph(struct rng *rng, uint32_t n_blocks, unsigned walk_flags)
{
    struct graph graph;
    random_graph(&graph, rng, n_blocks);
    random_walks(&graph, rng, 100, walk_flags);
    return graph;
}

static void renumbering_changes_nothing(struct check *check)
{
    struct rng rng = {check->seed};
    struct graph old = trained_graph(&rng, 3 + rng_below(&rng, 80), rng_below(&rng, 4));
    struct graph current, truth;
    /* Past 2^53, where doubles lose the last digits.  */
    uint64_t factor = rng_one_in(&rng, 2) ? 1 : BILLION * 10000 + 1;
    bool few_hashes = rng_one_in(&rng, 2);

    for (struct block *block = old.blocks; block < old.blocks + old.n_blocks; block++) {
        block->count *= factor;
        if (few_hashes)
            *block = (struct block){.count = block->count, .content = block->content % 2};
    }
    for (uint32_t a = 0; a < old.n_arcs; a++)
        old.arcs[a].count *= factor;
    graph_copy(&current, &old);
    if (check->seed % 4 != 0)
        random_renumber(&current, &rng);
    graph_copy(&truth, &current);

    struct outcome outcome = match(check, &old, &current);
    CHECK(check, same_counts(&current, &truth));
    CHECK(check, outcome.result.recovered == 1 && outcome.result.usable);
    CHECK(check, !memchr(outcome.guessed, true, current.n_blocks));
    graph_free(&old);
    graph_free(&current);
    graph_free(&truth);
}

static void edits_always_balance(struct check *check)
{
    struct rng rng = {check->seed};
    unsigned walk_flags = rng_below(&rng, 4);
    struct graph old = trained_graph(&rng, 3 + rng_below(&rng, 80), walk_flags), current;

    graph_copy(&current, &old);
    for (uint32_t n_edits = rng_below(&rng, 50); n_edits > 0; n_edits--)
        random_edit(&current, &rng, rng_below(&rng, N_EDITS));
    random_renumber(&current, &rng);

    struct outcome outcome = match(check, &old, &current);
    /* An old leak may pass to a partner that is not open.  */
    CHECK_EQUAL(check, first_unsound_block(&current, walk_flags != 0), GRAPH_NONE);
    CHECK(check, outcome.result.recovered >= 0 && outcome.result.recovered <= 1);
    graph_free(&old);
    graph_free(&current);
}

/* The old counts of a branch say nothing about another test, though all around it matches.  */
static void other_tests_are_guessed(struct check *check)
{
    struct rng rng = {check->seed};
    struct graph old = trained_graph(&rng, 3 + rng_below(&rng, 80), 0), current;
    bool rewritten[MAX_BLOCKS] = {0};

    graph_copy(&current, &old);
    for (uint32_t a = 0; a < current.n_arcs; a++) {
        uint32_t b = current.arcs[a].from;
        if (current.arcs[a].label == ARC_IF_TRUE && rng_one_in(&rng, 4)) {
            current.blocks[b].test = (uint32_t)rng_next(&rng) | 1;
            current.blocks[b].test_shape = (uint32_t)rng_next(&rng) | 1;
            rewritten[b] = true;
        }
    }
    struct outcome outcome = match(check, &old, &current);
    for (uint32_t b = 0; b < current.n_blocks; b++)
        if (rewritten[b] && outcome.counts[b] > 0)
            check_that(check, outcome.guessed[b], "block %u is not marked as guessed", b);
    graph_free(&old);
    graph_free(&current);
}

struct averages {
    double recovered;
    double overlap; /* With the true block counts, where the edits keep them.  */
};

static struct averages average_over_edits(struct check *check, int n_edits, enum edit n_kinds)
{
    struct averages averages = {0};

    for (uint64_t seed = 1; seed <= N_SEEDS; seed++) {
        struct rng rng = {seed};
        struct graph old = trained_graph(&rng, 60, 0), current, truth;
        graph_copy(&current, &old);
        for (int i = 0; i < n_edits; i++)
            random_edit(&current, &rng, rng_below(&rng, n_kinds));
        random_renumber(&current, &rng);
        graph_copy(&truth, &current);

        struct outcome outcome = match(check, &old, &current);
        double weight = fmax(graph_weight(&truth), graph_weight(&current));
        averages.recovered += outcome.result.recovered / N_SEEDS;
        for (uint32_t b = GRAPH_FIRST_BLOCK; b < truth.n_blocks; b++)
            averages.overlap += fmin(outcome.counts[b], truth.blocks[b].count) / weight / N_SEEDS;
        graph_free(&old);
        graph_free(&current);
        graph_free(&truth);
    }
    return averages;
}

static void reshaping_keeps_counts(struct check *check)
{
    struct averages averages = average_over_edits(check, 20, N_MILD_EDITS);
    check_that(check, averages.recovered > 0.98, "recovered %f", averages.recovered);
    check_that(check, averages.overlap > 0.999, "overlap %f", averages.overlap);
}

static void small_edits_recover_most(struct check *check)
{
    struct averages averages = average_over_edits(check, 10, N_EDITS);
    check_that(check, averages.recovered > 0.99, "recovered %f", averages.recovered);
}

/* As when an interpreter's busiest operations are written anew.  */
static void rare_blocks_can_carry_a_match(struct check *check)
{
    uint32_t n_light = 0, n_usable = 0;

    for (uint64_t seed = 1; seed <= N_SEEDS; seed++) {
        struct rng rng = {seed};
        struct graph old = trained_graph(&rng, 80, 0), current;
        graph_copy(&current, &old);
        for (uint32_t b = GRAPH_FIRST_BLOCK; b < old.n_blocks; b++)
            if (old.blocks[b].count > graph_weight(&old) / old.n_blocks / 2) {
                current.blocks[b].content = (uint32_t)rng_next(&rng) | 1;
                current.blocks[b].test = current.blocks[b].test_shape = current.blocks[b].content;
                current.blocks[b].calls = 0;
            }
        struct match_result result = match(check, &old, &current).result;
        n_light += result.recovered < 0.3;
        n_usable += result.recovered < 0.3 && result.usable;
        graph_free(&old);
        graph_free(&current);
    }
    check_that(check, 2 * n_usable > n_light, "%u of %u", n_usable, n_light);
}

/* Common hashes and a hot spot can deceive now and then, so this bounds how often.  */
static void strangers_are_unusable(struct check *check)
{
    uint32_t n_usable = 0;

    for (uint64_t seed = 1; seed <= N_SEEDS; seed++) {
        struct rng rng = {seed};
        struct graph old = trained_graph(&rng, 60, 0), current;
        random_graph(&current, &rng, 60);
        n_usable += match(check, &old, &current).result.usable;
        CHECK_EQUAL(check, first_unsound_block(&current, false), GRAPH_NONE);
        graph_free(&old);
        graph_free(&current);
    }
    CHECK_RANGE(check, n_usable, 0, N_SEEDS / 50);
}

int main(void)
{
    struct check_suite suite = {0};

    for (size_t i = 0; i < ARRAY_SIZE(examples); i++)
        check_run(&suite, examples[i].name, run_example);
    check_run_seeds(&suite, "renumbering changes nothing", renumbering_changes_nothing, N_SEEDS);
    check_run_seeds(&suite, "edited graphs always balance", edits_always_balance, N_SEEDS);
    check_run_seeds(&suite, "rewritten tests are guessed", other_tests_are_guessed, N_SEEDS);
    check_run(&suite, "reshaped blocks keep their counts", reshaping_keeps_counts);
    check_run(&suite, "small edits recover most weight", small_edits_recover_most);
    check_run(&suite, "rare blocks can carry a match", rare_blocks_can_carry_a_match);
    check_run(&suite, "unrelated graphs are not usable", strangers_are_unusable);
    return check_exit_status(&suite);
}
