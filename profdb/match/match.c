/* Stale matching, after Ayupov, Panchenko and Pupyrev, "Stale profile matching" (CC 2024).

     1. Pair the blocks of the two versions (pair-blocks.c).
     2. Give each branch probabilities: old ones, estimates or a blend (branches.c).
     3. Turn those and the paired blocks' old counts into a consistent flow (transfer.c).

   Departures from the paper: a pair spreads to its neighbours, and a key that is ambiguous pairs
   nothing; and what a block's test asks is compared as well as what the block does, so that a
   changed test loses its old probabilities even where the graph keeps its shape.

   The cost is near-linear, apart from one flow inference.  */
#include "profdb/match/match.h"

#include "profdb/graph/loops.h"
#include "profdb/match/branches.h"
#include "profdb/match/pairing.h"
#include "profdb/match/transfer.h"

#include <libiberty.h>
#include <stdlib.h>

/* The least share of the weight that makes a match usable.  It can be low, because what is not
   recovered takes estimates anyway; it need only exceed what unrelated code matches by chance.  */
#define USABLE_WEIGHT 0.3
/* And the least share of the blocks that ran, since one hot block may be a chance match.  */
#define USABLE_BLOCKS 0.25
/* So many blocks, each with its successor, are no chance match in a function of any size.  They
   still say how hot it is, and which of its loops and calls are.  */
#define BEYOND_CHANCE 12

/* Whether old block FROM, which has one successor, runs exactly as often as that does.  */
static bool is_straight_line(const struct version *old, uint32_t from)
{
    uint32_t to = version_successor(old, from, 0);
    return from != GRAPH_ENTRY && to != GRAPH_EXIT && version_in_degree(old, to) == 1;
}

/* Finds the old blocks whose counts were carried over: those with a sure partner; those in a
   straight line with one, as when blocks are merged; and empty blocks that lead to one.  */
static bool *find_recovered_blocks(const struct version *old, const struct branches *branches)
{
    bool *recovered = XCNEWVEC(bool, old->graph->n_blocks);
    uint32_t *stack = XNEWVEC(uint32_t, old->graph->n_blocks);
    uint32_t depth = 0;

    for (uint32_t b = 0; b < old->graph->n_blocks; b++)
        if (old->partner[b] != GRAPH_NONE &&
            branches->verdicts[old->partner[b]] != BRANCH_DOUBTFUL) {
            recovered[b] = true;
            stack[depth++] = b;
        }
    while (depth > 0) {
        uint32_t b = stack[--depth];
        if (version_out_degree(old, b) == 1 && is_straight_line(old, b)) {
            uint32_t to = version_successor(old, b, 0);
            if (!recovered[to] && old->partner[to] == GRAPH_NONE) {
                recovered[to] = true;
                stack[depth++] = to;
            }
        }
        for (uint32_t i = 0; i < version_in_degree(old, b); i++) {
            uint32_t from = version_predecessor(old, b, i);
            if (!recovered[from] && version_out_degree(old, from) == 1 &&
                (is_straight_line(old, from) || version_is_empty(old, from))) {
                recovered[from] = true;
                stack[depth++] = from;
            }
        }
    }
    free(stack);
    return recovered;
}

/* Whether old block B has a partner that neither leads to the same place nor, like B, comes
   first.  Any two functions share some commonplace blocks, but seldom in the same order.  */
static bool is_stray(struct pairing *pairing, uint32_t b)
{
    uint32_t partner = pairing->old.partner[b];
    if (partner == GRAPH_NONE || version_out_degree(&pairing->old, b) == 0)
        return false;
    bool both_first =
        b == pairing->old.graph->arcs[0].to && partner == pairing->current.graph->arcs[0].to;
    return !both_first && pairing_align_targets(pairing, b, partner) == 0;
}

static struct match_result judge(struct pairing *pairing, const struct branches *branches)
{
    const struct version *old = &pairing->old;
    bool *recovered = find_recovered_blocks(old, branches);
    double weight = 0, recovered_weight = 0;
    uint32_t n_trained = 0, n_recovered = 0;

    for (uint32_t b = GRAPH_FIRST_BLOCK; b < old->graph->n_blocks; b++) {
        uint64_t count = old->graph->blocks[b].count;
        weight += count;
        n_trained += count > 0;
        if (recovered[b]) {
            recovered_weight += count;
            n_recovered += count > 0 && !is_stray(pairing, b);
        }
    }
    free(recovered);

    double share = weight > 0 ? recovered_weight / weight : 1;
    bool usable = (share >= USABLE_WEIGHT && n_recovered >= USABLE_BLOCKS * n_trained) ||
                  n_recovered >= BEYOND_CHANCE;
    return (struct match_result){share, usable};
}

static bool is_guessed(const struct pairing *pairing, const struct branches *branches, uint32_t b)
{
    const struct version *current = &pairing->current;
    uint32_t partner = current->partner[b];

    if (b < GRAPH_FIRST_BLOCK)
        return false;
    if (partner == GRAPH_NONE)
        return true;
    /* Training did run this block, and only some guess elsewhere has starved it.  */
    if (current->graph->blocks[b].count == 0 && pairing->old.graph->blocks[partner].count > 0)
        return true;
    if (branches->verdicts[b] == BRANCH_UNTRAINED &&
        graph_outflow(current->graph, &current->adjacency, b) == 0)
        return false;
    for (uint32_t a = current->adjacency.first_out[b]; a < current->adjacency.first_out[b + 1]; a++)
        if (branches->odds[a].estimated)
            return true;
    return false;
}

struct match_result match_counts(const struct graph *old, struct graph *current,
                                 const double *estimates, bool *guessed)
{
    struct pairing pairing;
    struct loop_nest nest;
    struct branches branches;

    pairing_init(&pairing, old, current);
    loop_nest_init(&nest, current, &pairing.current.adjacency);

    pairing_find_partners(&pairing);
    branches_decide(&branches, &pairing, &nest, estimates);
    transfer_counts(current, &pairing, &nest, &branches);

    for (uint32_t b = 0; b < current->n_blocks; b++)
        guessed[b] = is_guessed(&pairing, &branches, b);
    struct match_result result = judge(&pairing, &branches);

    branches_free(&branches);
    loop_nest_free(&nest);
    pairing_free(&pairing);
    return result;
}
