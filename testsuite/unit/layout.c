/* Block layout: its score, its properties, and how near it comes to brute force.  */
#include "passes/layout/layout.h"
#include "testsuite/unit/support/check.h"
#include "testsuite/unit/support/random-graph.h"

#include <libiberty.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

struct instance {
    struct layout_problem problem;
    uint32_t *sizes, *order;
    struct jump *jumps;
};

static struct instance random_instance(struct rng *rng, uint32_t n_blocks)
{
    struct graph graph;
    random_graph(&graph, rng, n_blocks + GRAPH_FIRST_BLOCK);
    random_walks(&graph, rng, 100, 0);
    struct adjacency adjacency;
    adjacency_init(&adjacency, &graph);
    struct instance made = {{.n_blocks = n_blocks},
                            XNEWVEC(uint32_t, n_blocks),
                            XNEWVEC(uint32_t, n_blocks),
                            XNEWVEC(struct jump, graph.n_arcs)};
    for (const struct arc *arc = graph.arcs + 1; arc < graph.arcs + graph.n_arcs; arc++) {
        uint32_t degree = adjacency.first_out[arc->from + 1] - adjacency.first_out[arc->from];
        if (arc->to != GRAPH_EXIT)
            made.jumps[made.problem.n_jumps++] = (struct jump){
                arc->from - GRAPH_FIRST_BLOCK, arc->to - GRAPH_FIRST_BLOCK, (double)arc->count,
                degree == 1   ? JUMP_ALWAYS
                : degree == 2 ? JUMP_CONDITIONAL
                              : JUMP_FIXED};
    }
    for (uint32_t b = 0; b < n_blocks; b++) {
        made.sizes[b] = rng_below(rng, rng_one_in(rng, 8) ? 600 : 40);
        uint32_t other = b ? 1 + rng_below(rng, b) : 0;
        made.order[b] = b;
        made.order[b] = made.order[other];
        made.order[other] = b;
    }
    made.problem.sizes = made.sizes;
    made.problem.jumps = made.jumps;
    adjacency_free(&adjacency);
    graph_free(&graph);
    return made;
}

static void instance_free(struct instance *instance)
{
    free(instance->sizes);
    free(instance->order);
    free(instance->jumps);
}

static void check_improves(struct check *check, struct instance *instance)
{
    const struct layout_problem *problem = &instance->problem;
    double before = layout_score(problem, instance->order);
    layout_blocks(problem, instance->order);
    bool *seen = XCNEWVEC(bool, problem->n_blocks);
    for (uint32_t p = 0; p < problem->n_blocks; p++) {
        if (!CHECK(check, instance->order[p] < problem->n_blocks && !seen[instance->order[p]]))
            break;
        seen[instance->order[p]] = true;
    }
    CHECK_EQUAL(check, instance->order[0], 0);
    CHECK(check, check->failed || layout_score(problem, instance->order) >= before);
    free(seen);
}

/* The second time, the given order is already a good one.  */
static void is_a_permutation_and_no_worse(struct check *check)
{
    struct rng rng = {check->seed};
    struct instance instance = random_instance(&rng, 1 + rng_below(&rng, 150));
    check_improves(check, &instance);
    check_improves(check, &instance);
    instance_free(&instance);
}

static void copes_with_a_huge_function(struct check *check)
{
    struct rng rng = {1};
    struct instance instance = random_instance(&rng, 50000);
    for (uint32_t j = 0; j < instance.problem.n_jumps; j++)
        instance.jumps[j].count += 1 + rng_below(&rng, 1000);
    check_improves(check, &instance);
    instance_free(&instance);
}

static void swap(uint32_t *a, uint32_t *b)
{
    uint32_t was = *a;
    *a = *b;
    *b = was;
}

/* By Heap's method, over all but the first.  */
static double best_score(const struct layout_problem *problem, uint32_t *order)
{
    uint32_t turns[16] = {0}, *movable = order + 1;
    double best = layout_score(problem, order);
    for (uint32_t i = 1; i + 1 < problem->n_blocks;)
        if (turns[i] < i) {
            swap(&movable[i % 2 ? turns[i] : 0], &movable[i]);
            best = fmax(best, layout_score(problem, order));
            turns[i]++;
            i = 1;
        } else {
            turns[i++] = 0;
        }
    return best;
}

static void is_near_brute_force(struct check *check)
{
    struct rng rng = {check->seed};
    struct instance instance = random_instance(&rng, 2 + rng_below(&rng, 7));
    layout_blocks(&instance.problem, instance.order);
    double found = layout_score(&instance.problem, instance.order);
    double best = best_score(&instance.problem, instance.order);
    check_that(check, found >= 0.98 * best, "scores %f, and the best is %f", found, best);
    instance_free(&instance);
}

static void scores_as_published(struct check *check)
{
    static const struct jump jumps[] = {{0, 1, 10, JUMP_CONDITIONAL},
                                        {0, 2, 100, JUMP_CONDITIONAL},
                                        {1, 2, 1000, JUMP_ALWAYS},
                                        {2, 1, 10000, JUMP_CONDITIONAL},
                                        {2, 0, 100000, JUMP_CONDITIONAL}};
    struct layout_problem problem = {3, ARRAY_SIZE(jumps), (uint32_t[]){400, 256, 64}, jumps, 0};
    double wanted = 10 + 100 * 0.1 * 0.75 + 1000 * 1.05 + 10000 * 0.1 * 0.5;
    CHECK(check, fabs(layout_score(&problem, (uint32_t[]){0, 1, 2}) - wanted) < 1e-6);
}

/* Block 1 tests, 2 is the body and 3 comes after the loop.  With the test at the bottom, a trip
   takes one jump and the way out falls through.  */
static const struct jump while_loop[] = {{0, 1, 10, JUMP_ALWAYS},
                                         {1, 2, 10000, JUMP_CONDITIONAL},
                                         {1, 3, 10, JUMP_CONDITIONAL},
                                         {2, 1, 10000, JUMP_ALWAYS}};

static void rotates_a_loop(struct check *check)
{
    /* With idle blocks too, so that the search for large functions is tried.  */
    for (uint32_t n = 4; n <= 40; n += 36) {
        uint32_t sizes[40], order[40];
        for (uint32_t b = 0; b < n; b++) {
            sizes[b] = 8;
            order[b] = b;
        }
        layout_blocks(&(struct layout_problem){n, ARRAY_SIZE(while_loop), sizes, while_loop, 0},
                      order);
        CHECK(check, memcmp(order, (uint32_t[]){0, 2, 1, 3}, 4 * sizeof *order) == 0);
    }
}

static void copies_a_small_return(struct check *check)
{
    static const struct jump jumps[] = {{0, 1, 6000, JUMP_CONDITIONAL},
                                        {0, 3, 4000, JUMP_CONDITIONAL},
                                        {1, 2, 6000, JUMP_ALWAYS},
                                        {3, 2, 4000, JUMP_ALWAYS}};
    uint32_t sizes[] = {8, 8, 8, 8};
    const uint32_t order[] = {0, 1, 2, 3};
    const double counts[] = {10000, 6000, 10000, 4000};
    bool copyable[] = {true, true, true, true};
    struct layout_problem problem = {4, ARRAY_SIZE(jumps), sizes, jumps, 0};
    struct layout_copy copies[4];
    if (CHECK_EQUAL(check, layout_find_copies(&problem, order, counts, copyable, 30000, copies), 1))
        CHECK(check, copies[0].after == 3 && copies[0].start == 2 && copies[0].length == 1 &&
                         copies[0].saved == 4000);
    CHECK_EQUAL(check, layout_find_copies(&problem, order, counts, copyable, 3e12, copies), 0);
    copyable[2] = false;
    CHECK_EQUAL(check, layout_find_copies(&problem, order, counts, copyable, 30000, copies), 0);
    copyable[2] = true;
    sizes[2] = 1000;
    CHECK_EQUAL(check, layout_find_copies(&problem, order, counts, copyable, 30000, copies), 0);
}

int main(void)
{
    struct check_suite suite = {0};
    check_run(&suite, "the score is Ext-TSP's", scores_as_published);
    check_run_seeds(&suite, "a layout is a permutation, and scores no less than it was given",
                    is_a_permutation_and_no_worse, 500);
    check_run_seeds(&suite, "a layout is within 2% of brute force", is_near_brute_force, 3000);
    check_run(&suite, "a loop is rotated", rotates_a_loop);
    check_run(&suite, "a small return is copied where that pays", copies_a_small_return);
    check_run(&suite, "50,000 blocks are laid out", copes_with_a_huge_function);
    return check_exit_status(&suite);
}
