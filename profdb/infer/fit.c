/* A block's samples are taken to be Poisson, with extra variance in proportion to its count
   squared, since not every instruction takes the same time.  Each branch also has a fraction of a
   sample that goes the way the compiler guessed.  The flow of greatest likelihood is found by
   iteratively reweighted least squares (McCullagh and Nelder, "Generalized linear models", 1989),
   each round of which is one electrical circuit.

   Flow inference (infer.c) alone would not do.  Its linear costs follow the median of the blocks on
   a path, and where samples are thin that is zero.  Here blocks that run together pool their
   samples, and code with none gets the small count that is plausible.  Flow inference then only
   makes whole numbers of the result.

   The cost is that of a fixed number of circuits.  */
#include "profdb/infer/fit.h"

#include "profdb/graph/network.h"
#include "profdb/infer/circuit.h"
#include "profdb/infer/infer.h"

#include <libiberty.h>
#include <math.h>
#include <stdlib.h>

static const unsigned n_rounds = 40;
/* In samples: the weight of the compiler's guess at a branch.  */
static const double guess_samples = 0.2;
/* A guess of "never" may be wrong.  */
static const double least_probability = 1e-5;
/* The relative variance of a flow about which nothing is known.  */
static const double ignorance = 1e3;
/* The same for a leak, as a share of its block's count: enough to end an endless loop.  */
static const double leakiness = 1e-9;
/* A flow falls by at most this factor in a round, and so stays above zero.  */
static const double steepest_fall = 4;
/* Optimisation loses sight of executions but never invents them, so an observation that is too low
   counts for less: this many times less if the block is hidden in every other copy.  */
static const double blind_doubt = 30;
static const double greatest_count = 1e18;

/* The wires are the arcs, the blocks and then the leaks, as in network.h.  */
struct fit {
    struct graph *graph;
    const struct observation *observations;
    struct adjacency adjacency;
    double *probabilities; /* For each arc.  */
    struct wire *wires, *blocks, *departures, *arrivals;
    uint32_t n_wires;
};

static uint32_t n_successors(const struct fit *fit, uint32_t b)
{
    return fit->adjacency.first_out[b + 1] - fit->adjacency.first_out[b];
}

static bool has_predecessor(const struct fit *fit, uint32_t b)
{
    return fit->adjacency.first_in[b + 1] > fit->adjacency.first_in[b];
}

/* The guesses, scaled to draw as many samples as there were.  */
static void start_from_guesses(struct fit *fit)
{
    const struct graph *graph = fit->graph;
    double seen = 0, guessed = 0;
    for (uint32_t b = 0; b < graph->n_blocks; b++) {
        seen += fit->observations[b].exposure * fit->observations[b].count;
        guessed += fit->observations[b].exposure * ((double)graph->blocks[b].count + 1);
    }
    for (uint32_t b = 0; b < graph->n_blocks; b++) {
        uint32_t start = network_node(b, false), end = network_node(b, true);
        double flow = ((double)graph->blocks[b].count + 1) * seen / guessed;
        fit->blocks[b] = (struct wire){start, end, .flow = flow};
        fit->departures[b] = (struct wire){end, CIRCUIT_GROUND, .flow = flow};
        fit->arrivals[b] = (struct wire){CIRCUIT_GROUND, start, .flow = flow};
    }
    for (uint32_t b = 0; b < graph->n_blocks; b++) {
        double outflow = (double)graph_outflow(graph, &fit->adjacency, b);
        for (uint32_t a = fit->adjacency.first_out[b]; a < fit->adjacency.first_out[b + 1]; a++) {
            fit->probabilities[a] =
                outflow > 0 ? fmax((double)graph->arcs[a].count / outflow, least_probability)
                            : 1.0 / n_successors(fit, b);
            fit->wires[a] =
                (struct wire){network_node(b, true), network_node(graph->arcs[a].to, false),
                              .flow = fit->blocks[b].flow * fit->probabilities[a]};
        }
    }
}

static void leave_free(struct wire *wire)
{
    wire->target = wire->flow;
    wire->variance = ignorance * wire->flow * wire->flow;
}

static void aim_at_observation(struct wire *wire, const struct observation *observation)
{
    if (!(observation->exposure > 0)) {
        leave_free(wire);
        return;
    }
    wire->target = observation->count;
    wire->variance =
        wire->flow / observation->exposure + observation->bias * wire->flow * wire->flow;
    if (observation->count < wire->flow)
        wire->variance *= 1 + blind_doubt * observation->blind;
    else /* The further it stands out, the likelier that it is a stall.  */
        wire->variance *= sqrt(observation->count / wire->flow);
}

static void aim_leak(struct wire *leak, bool is_expected, double block_flow)
{
    leak->target = is_expected ? leak->flow : 0;
    leak->variance = (is_expected ? ignorance : leakiness) * block_flow * block_flow;
}

static void aim(struct fit *fit)
{
    const struct graph *graph = fit->graph;
    for (uint32_t b = 0; b < graph->n_blocks; b++) {
        aim_at_observation(&fit->blocks[b], &fit->observations[b]);
        aim_leak(&fit->departures[b], n_successors(fit, b) == 0, fit->blocks[b].flow);
        aim_leak(&fit->arrivals[b], !has_predecessor(fit, b), fit->blocks[b].flow);
    }
    for (uint32_t a = 0; a < graph->n_arcs; a++) {
        struct wire *wire = &fit->wires[a];
        double source = fit->blocks[graph->arcs[a].from].flow;
        if (n_successors(fit, graph->arcs[a].from) == 1) {
            leave_free(wire);
        } else {
            wire->target = source * fit->probabilities[a];
            wire->variance = source * wire->flow / guess_samples;
        }
    }
}

/* Returns false if the graph is too entangled.  */
static bool iterate(struct fit *fit)
{
    struct circuit *circuit = circuit_prepare(fit->wires, fit->n_wires, network_nodes(fit->graph));
    if (!circuit)
        return false;
    double *before = XNEWVEC(double, fit->n_wires);
    for (unsigned round = 0; round < n_rounds; round++) {
        for (uint32_t w = 0; w < fit->n_wires; w++)
            before[w] = fit->wires[w].flow;
        aim(fit);
        circuit_solve(circuit, fit->wires);
        /* Half a step, since targets and variances move with the flow and could swing.  */
        for (uint32_t w = 0; w < fit->n_wires; w++)
            fit->wires[w].flow =
                fmin(fmax((before[w] + fit->wires[w].flow) / 2, before[w] / steepest_fall),
                     greatest_count);
    }
    free(before);
    circuit_free(circuit);
    return true;
}

static uint64_t whole(double count)
{
    return (uint64_t)fmin(count + 0.5, greatest_count);
}

static void settle(struct fit *fit, bool is_fitted)
{
    struct graph *graph = fit->graph;
    uint8_t *block_trust = XCNEWVEC(uint8_t, graph->n_blocks);
    uint8_t *arc_trust = XNEWVEC(uint8_t, graph->n_arcs);
    for (uint32_t a = 0; a < graph->n_arcs; a++) {
        graph->arcs[a].count = whole(fit->wires[a].flow);
        arc_trust[a] = is_fitted ? TRUST_LIKELY : TRUST_GUESSED;
    }
    for (uint32_t b = GRAPH_FIRST_BLOCK; b < graph->n_blocks; b++) {
        graph->blocks[b].count = whole(fit->observations[b].count);
        graph->blocks[b].flags = has_predecessor(fit, b) ? 0 : BLOCK_OPEN_START;
        block_trust[b] = !is_fitted && fit->observations[b].count > 0 ? TRUST_LIKELY : TRUST_NONE;
    }
    struct block_leaks *no_leaks = XCNEWVEC(struct block_leaks, graph->n_blocks);
    infer_flow_with_hints(graph, &(struct evidence){block_trust, arc_trust, false},
                          &(struct flow_hints){.leaks = no_leaks});
    free(no_leaks);
    free(block_trust);
    free(arc_trust);
}

void fit_flow(struct graph *graph, const struct observation *observations)
{
    bool is_seen = false;
    for (uint32_t b = 0; b < graph->n_blocks; b++)
        is_seen |= observations[b].exposure * observations[b].count > 0;
    if (!is_seen) {
        graph_clear_counts(graph);
        return;
    }

    struct fit fit = {graph, observations, .probabilities = XNEWVEC(double, graph->n_arcs),
                      .wires = XNEWVEC(struct wire, network_links(graph)),
                      .n_wires = network_links(graph)};
    fit.blocks = fit.wires + graph->n_arcs;
    fit.departures = fit.blocks + graph->n_blocks;
    fit.arrivals = fit.departures + graph->n_blocks;
    adjacency_init(&fit.adjacency, graph);
    start_from_guesses(&fit);
    settle(&fit, iterate(&fit));
    adjacency_free(&fit.adjacency);
    free(fit.wires);
    free(fit.probabilities);
}
