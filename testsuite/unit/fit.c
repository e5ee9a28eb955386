/* From noisy observations of blocks to a flow.  */
#include "profdb/infer/circuit.h"
#include "profdb/infer/fit.h"
#include "testsuite/unit/support/check.h"
#include "testsuite/unit/support/random-graph.h"

#include <libiberty.h>
#include <math.h>
#include <stdlib.h>

/* Three wires in a ring carry one flow: the mean of their targets, by the inverse variances.  */
static void ring_takes_the_weighted_mean(struct check *check)
{
    struct wire wires[] = {{0, 1, 10, 1, 0}, {1, 2, 40, 2, 0}, {0, 2, -20, 2, 0}};
    struct circuit *circuit = circuit_prepare(wires, 3, 3);
    circuit_solve(circuit, wires);
    CHECK(check,
          fabs(wires[0].flow - 20) + fabs(wires[1].flow - 20) + fabs(wires[2].flow + 20) < 1e-9);
    circuit_free(circuit);
}

static void circuits_conserve_flow(struct check *check)
{
    enum {
        N_NODES = 40,
        N_WIRES = 90
    };
    struct rng rng = {check->seed};
    struct wire wires[N_WIRES];
    for (uint32_t w = 0; w < N_WIRES; w++) {
        uint32_t from = 1 + w % (N_NODES - 1);
        wires[w] = (struct wire){from, rng_below(&rng, from), rng_below(&rng, 1000),
                                 1 + rng_below(&rng, 1000), 0};
    }
    struct circuit *circuit = circuit_prepare(wires, N_WIRES, N_NODES);
    circuit_solve(circuit, wires);
    double excess[N_NODES] = {0};
    for (uint32_t w = 0; w < N_WIRES; w++) {
        excess[wires[w].from] -= wires[w].flow;
        excess[wires[w].to] += wires[w].flow;
    }
    for (uint32_t n = 0; n < N_NODES; n++)
        CHECK(check, fabs(excess[n]) < 1e-6);
    circuit_free(circuit);
}

/* One in HIDDEN_ONE_IN blocks cannot be seen.  Returns the overlap of the fit with the truth.  */
static double fit_random_graph(struct check *check, double samples, uint32_t hidden_one_in)
{
    struct rng rng = {check->seed};
    struct graph truth, fitted;
    random_graph(&truth, &rng, 4 + rng_below(&rng, 40));
    graph_copy(&fitted, &truth);
    random_walks(&fitted, &rng, 20, 0);
    random_walks(&truth, &rng, 2000, 0);
    double weight = (double)graph_weight(&truth), exposure = samples / fmax(weight, 1);
    struct observation *observations = XCNEWVEC(struct observation, truth.n_blocks);
    for (uint32_t b = GRAPH_FIRST_BLOCK; b < truth.n_blocks; b++) {
        double drawn =
            floor((double)truth.blocks[b].count * exposure + rng_below(&rng, 100) / 100.0);
        if (!rng_one_in(&rng, hidden_one_in))
            observations[b] = (struct observation){drawn / exposure, exposure, 1e-6, 0};
    }
    fit_flow(&fitted, observations);
    CHECK_EQUAL(check, first_unsound_block(&fitted, false), GRAPH_NONE);

    double common = weight == 0, scale = weight / fmax((double)graph_weight(&fitted), 1);
    for (uint32_t b = GRAPH_FIRST_BLOCK; weight > 0 && b < truth.n_blocks; b++)
        common +=
            fmin((double)truth.blocks[b].count, scale * (double)fitted.blocks[b].count) / weight;
    free(observations);
    graph_free(&truth);
    graph_free(&fitted);
    return common;
}

static void ample_samples_give_the_truth(struct check *check)
{
    double overlap = fit_random_graph(check, 1e6, UINT32_MAX);
    check_that(check, overlap > 0.98, "the overlap is %.3f", overlap);
}

static void thin_samples_give_a_sound_flow(struct check *check)
{
    fit_random_graph(check, 5, 3);
}

int main(void)
{
    struct check_suite suite = {0};
    check_run(&suite, "a ring of wires takes the weighted mean", ring_takes_the_weighted_mean);
    check_run_seeds(&suite, "circuits conserve flow", circuits_conserve_flow, 200);
    check_run_seeds(&suite, "ample samples give the true flow", ample_samples_give_the_truth, 300);
    check_run_seeds(&suite, "thin samples give a sound flow", thin_samples_give_a_sound_flow, 300);
    return check_exit_status(&suite);
}
