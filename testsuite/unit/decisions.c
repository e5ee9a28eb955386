/* The passes' decisions, apart from GCC.  */
#include "passes/bind/bind.h"
#include "passes/if-conversion/if-conversion.h"
#include "passes/inline/inline.h"
#include "passes/promote/promote.h"
#include "passes/specialize/specialize.h"
#include "testsuite/unit/support/check.h"
#include "testsuite/unit/support/random-graph.h"

#include <libiberty.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    N_SEEDS = 300,
    CALLS = 1000000
};

/* Block 2 tests, and goes to 3 in 80% of the calls and else to 4.  Both go on to 5.  */
static struct record diamond(uint32_t block_size)
{
    static const struct arc arcs[] = {{100, 0, 2, 0, 0}, {80, 2, 3, 0, 0}, {20, 2, 4, 0, 0},
                                      {80, 3, 5, 0, 0},  {20, 4, 5, 0, 0}, {100, 5, 1, 0, 0}};
    struct record record = {.traits = TRAIT_CLONABLE};
    graph_init(&record.graph, 6, ARRAY_SIZE(arcs));
    memcpy(record.graph.arcs, arcs, sizeof arcs);
    for (size_t a = 0; a < ARRAY_SIZE(arcs); a++) {
        record.graph.blocks[arcs[a].to].count += arcs[a].count;
        record.graph.blocks[arcs[a].to].size = block_size;
    }
    record_scale(&record, CALLS / 100);
    return record;
}

/* An argument that is the divisor in block 5, and is 8 in PERCENT of the calls.  */
static void add_divisor(struct record *record, unsigned percent)
{
    struct value_sites *sites = &record->sites;
    sites->items = XRESIZEVEC(struct value_site, sites->items, sites->count + 1);
    struct value_site *site = &sites->items[sites->count++];
    *site = (struct value_site){.n_uses = 1, .uses = XNEW(struct value_use), .total = 100};
    site->uses[0] = (struct value_use){5, ROLE_DIVISOR};
    site_add_value(site, (struct value_count){8, percent, false});
}

static void a_decided_arm_goes_to_one_body(struct check *check)
{
    struct record record = diamond(1);
    bool dead[6] = {[2] = true};
    double blocks[6], arcs[6];
    divide_counts(&record.graph, 0.8, dead, blocks, arcs);
    CHECK(check, fabs(blocks[2] - 0.75) < 1e-9 && blocks[4] == 0);
    CHECK(check, fabs(blocks[3] - 15.0 / 16) < 1e-9 && fabs(blocks[5] - 0.75) < 1e-9);
    record_free(&record);
}

static void the_original_keeps_a_part_of_every_count(struct check *check)
{
    struct rng rng = {check->seed};
    struct graph graph;
    random_graph(&graph, &rng, 3 + rng_below(&rng, 60));
    random_walks(&graph, &rng, 200, WALK_LEAKS);
    bool *dead = XCNEWVEC(bool, graph.n_arcs);
    double *blocks = XNEWVEC(double, graph.n_blocks), *arcs = XNEWVEC(double, graph.n_arcs);
    for (uint32_t a = 1; a < graph.n_arcs; a++)
        dead[a] = rng_one_in(&rng, 5);
    divide_counts(&graph, 1, dead, blocks, arcs);
    for (uint32_t b = 0; b < graph.n_blocks; b++)
        CHECK(check, blocks[b] >= 0 && blocks[b] < 0.94);
    for (uint32_t a = 0; a < graph.n_arcs; a++)
        CHECK(check, dead[a] ? arcs[a] == 0 : arcs[a] < 0.94);
    free(dead);
    free(blocks);
    free(arcs);
    graph_free(&graph);
}

static void a_pair_must_be_usual_together(struct check *check)
{
    static const unsigned percents[][3] = {{95, 90, 2}, {75, 70, 1}, {55, 50, 0}};
    for (size_t i = 0; i < ARRAY_SIZE(percents); i++) {
        struct record record = diamond(2);
        add_divisor(&record, percents[i][1]);
        add_divisor(&record, percents[i][0]);
        struct specialization decision;
        choose_specializations(&(const struct record *){&record}, 1, 3 * CALLS, &decision);
        CHECK_EQUAL(check, decision.n_bindings, percents[i][2]);
        CHECK(check, !decision.n_bindings || decision.bindings[0].site == &record.sites.items[1]);
        record_free(&record);
    }
}

static void only_a_short_stride_pays_in_a_loop(struct check *check)
{
    static const int strides[][2] = {{1, true}, {-1, true}, {8, true}, {70, false}, {-70, false}};
    for (size_t i = 0; i < ARRAY_SIZE(strides); i++) {
        struct record record = diamond(1);
        add_divisor(&record, 100);
        struct value_site *site = record.sites.items;
        site->uses = XRESIZEVEC(struct value_use, site->uses, site->n_uses = 2);
        site->uses[0] = (struct value_use){5, ROLE_FACTOR};
        site->uses[1] = (struct value_use){5, ROLE_ADDRESS};
        site->values[0].value = (uint64_t)strides[i][0];
        site->values[0].is_constant = true;
        record.graph.blocks[5].count *= 100;
        struct specialization decision;
        choose_specializations(&(const struct record *){&record}, 1, CALLS, &decision);
        CHECK_EQUAL(check, decision.refusal == NULL, strides[i][1]);
        record_free(&record);
    }
}

static void the_budget_goes_to_the_best(struct check *check)
{
    enum {
        N_FUNCTIONS = 200,
        SIZE = 4 * 10
    };
    struct record records[N_FUNCTIONS];
    const struct record *functions[N_FUNCTIONS];
    struct specialization decisions[N_FUNCTIONS];
    for (size_t i = 0; i < N_FUNCTIONS; i++) {
        records[i] = diamond(SIZE / 4);
        record_scale(&records[i], i + 1);
        add_divisor(&records[i], 100);
        functions[i] = &records[i];
    }
    choose_specializations(functions, N_FUNCTIONS, CALLS, decisions);
    size_t n_clones = (2000 + N_FUNCTIONS * SIZE / 5) / SIZE;
    for (size_t i = 0; i < N_FUNCTIONS; i++) {
        CHECK_EQUAL(check, decisions[i].refusal == NULL, i >= N_FUNCTIONS - n_clones);
        record_free(&records[i]);
    }
}

static void a_target_is_judged_among_the_calls_left(struct check *check)
{
    static const unsigned percents[][4] = {{50, 30, 15, 3}, {50, 15, 14, 1}, {30, 29, 28, 0}};
    for (size_t i = 0; i < ARRAY_SIZE(percents); i++) {
        struct value_site site = {.kind = VALUE_TARGET, .total = 100};
        for (unsigned k = 0; k < 3; k++)
            site_add_value(&site, (struct value_count){9 - k, percents[i][k], false});
        struct promotion chosen[PROMOTION_LIMIT];
        unsigned count = choose_promotions(&site, CALLS, CALLS, chosen);
        CHECK_EQUAL(check, count, percents[i][3]);
        for (unsigned k = 0; k < count; k++)
            CHECK_EQUAL(check, chosen[k].value, 9 - k);
        CHECK_EQUAL(check, choose_promotions(&site, 10, CALLS, chosen), 0);
        free(site.values);
    }
}

static void moves_must_cost_less_than_the_misses(struct check *check)
{
    struct hammock_facts even = {CALLS, {0.5, 0.5}, {4, 4}, 3, 0, 0};
    CHECK(check, !if_conversion_refusal(&even, CALLS));

    struct hammock_facts biased = even;
    biased.shares[0] = 0.9;
    biased.shares[1] = 0.1;
    CHECK(check, if_conversion_refusal(&biased, CALLS));
    /* The usual arm would have run anyway.  */
    biased.sizes[1] = 0;
    CHECK(check, !if_conversion_refusal(&biased, CALLS));

    struct hammock_facts carried = biased;
    carried.recurrence = 12;
    carried.trip_size = 10;
    CHECK(check, if_conversion_refusal(&carried, CALLS));
    carried.trip_size = 60;
    CHECK(check, !if_conversion_refusal(&carried, CALLS));

    even.count = 10;
    CHECK(check, if_conversion_refusal(&even, CALLS));
}

static void a_large_callee_needs_a_small_caller(struct check *check)
{
    /* The sizes of the callee and the caller, and whether to inline.  */
    static const unsigned sizes[][3] = {
        {400, 5000, true}, {401, 5000, false}, {1500, 1000, true}, {1500, 1001, false}};
    for (size_t i = 0; i < ARRAY_SIZE(sizes); i++) {
        struct call_facts call = {.count = CALLS,
                                  .caller_count = CALLS,
                                  .callee_size = sizes[i][0],
                                  .caller_size = sizes[i][1],
                                  .saving = 10,
                                  .growth = sizes[i][0]};
        struct cost_benefit estimate;
        CHECK_EQUAL(check, !inline_refusal(&call, CALLS, &estimate), sizes[i][2]);
    }
}

/* 0 has no guard, and loops round 1, which has one.  2 is large, and runs one for each of its
   entries, all from outside.  3 and 4 have none, and only call each other.  */
static void versions_go_where_they_save_guards(struct check *check)
{
    for (int may_copy_loop = 0; may_copy_loop < 2; may_copy_loop++) {
        struct bind_function functions[] = {{50, 1, 0, 0, may_copy_loop},
                                            {30, CALLS, CALLS, 1, true},
                                            {90000, CALLS, CALLS, 1, true},
                                            {20, CALLS, 0, 0, true},
                                            {20, CALLS, 0, 0, true}};
        const struct bind_call calls[] = {
            {0, 1, CALLS, false}, {3, 4, CALLS, false}, {4, 3, CALLS, false}};
        choose_versions(functions, ARRAY_SIZE(functions), calls, ARRAY_SIZE(calls),
                        UINT64_C(100) * CALLS);
        for (size_t f = 0; f < ARRAY_SIZE(functions); f++)
            CHECK_EQUAL(check, functions[f].gets_version, f < 2 && may_copy_loop);
    }
}

int main(void)
{
    struct check_suite suite = {0};

    check_run(&suite, "a decided arm goes to one body", a_decided_arm_goes_to_one_body);
    check_run_seeds(&suite, "the original keeps a part of every count",
                    the_original_keeps_a_part_of_every_count, N_SEEDS);
    check_run(&suite, "a pair must be usual together", a_pair_must_be_usual_together);
    check_run(&suite, "only a short stride pays in a loop", only_a_short_stride_pays_in_a_loop);
    check_run(&suite, "the budget for clones goes to the best", the_budget_goes_to_the_best);
    check_run(&suite, "a target is judged among the calls left",
              a_target_is_judged_among_the_calls_left);
    check_run(&suite, "moves must cost less than the misses", moves_must_cost_less_than_the_misses);
    check_run(&suite, "a large callee needs a small caller", a_large_callee_needs_a_small_caller);
    check_run(&suite, "versions go where they save guards", versions_go_where_they_save_guards);
    return check_exit_status(&suite);
}
