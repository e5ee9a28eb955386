/* Deciding how far to believe each old branch.

   A two-way test's probabilities belong to its condition, so they follow the arcs' labels.  A
   switch's belong to the code of its cases, whose values are often renumbered, so they follow the
   arcs' targets first.  Wherever the old branch says nothing, or was asking another question, the
   compiler's estimates stand.

   The cost is linear.  */
#include "profdb/match/branches.h"

#include "profdb/graph/graph.h"

#include <libiberty.h>
#include <math.h>
#include <stdlib.h>

/* The old probabilities' share when a constant has changed.  Nothing tells whether the new one
   lies near the old, so neither source is preferred.  */
#define BLEND_OLD_SHARE 0.5

/* The least part of their estimates that new cases of a trained switch receive.  Estimates treat
   all cases alike, but the common ones were usually written first.  */
#define NEW_CASE_DISCOUNT 0.25

/* One block of the current version, with its arcs from FIRST to END - 1.  */
struct branch {
    struct pairing *pairing;
    const struct loop_nest *nest;
    struct arc_odds *odds;
    bool *inherited; /* For each old arc: an arc of a switch has taken it.  */
    uint32_t block, partner, first, end;
};

static double old_count(const struct branch *branch, uint32_t old_arc)
{
    return branch->pairing->old.graph->arcs[old_arc].count;
}

static double old_outflow(const struct branch *branch)
{
    const struct version *old = &branch->pairing->old;
    return graph_outflow(old->graph, &old->adjacency, branch->partner);
}

/* Estimates that do not sum to 1 are scaled; if they are all 0, the arcs share equally.  */
static void take_estimates(struct branch *branch, const double *estimates)
{
    uint32_t degree = branch->end - branch->first;
    double sum = 0;

    for (uint32_t a = branch->first; a < branch->end; a++)
        sum += fmax(estimates[a], 0);
    for (uint32_t a = branch->first; a < branch->end; a++) {
        double p = sum > 0 ? fmax(estimates[a], 0) / sum : 1.0 / degree;
        branch->odds[a] = (struct arc_odds){p, p, GRAPH_NONE, degree > 1};
    }
}

/* Replaces the estimates of the arcs that have an old arc in ALIGNMENT.  The others share what
   the dropped arcs had, since a case that was rewritten looks dropped and added.  */
static enum branch_verdict inherit(struct branch *branch, const uint32_t *alignment)
{
    double total = old_outflow(branch), surviving = 0, new_estimates = 0;
    uint32_t n_surviving = 0;

    for (uint32_t a = branch->first; a < branch->end; a++)
        if (alignment[a] != GRAPH_NONE) {
            surviving += old_count(branch, alignment[a]);
            n_surviving++;
        } else {
            new_estimates += branch->odds[a].probability;
        }
    if (n_surviving > 0 && total == 0)
        return BRANCH_UNTRAINED;
    if (surviving == 0)
        return BRANCH_NEW;

    double dropped = fmax(1 - surviving / total, 0);
    double new_share = new_estimates > 0 ? fmax(dropped, NEW_CASE_DISCOUNT * new_estimates) : 0;
    for (uint32_t a = branch->first; a < branch->end; a++) {
        struct arc_odds *odds = &branch->odds[a];
        if (alignment[a] != GRAPH_NONE) {
            double count = old_count(branch, alignment[a]);
            *odds = (struct arc_odds){count / surviving * (1 - new_share), count / total,
                                      alignment[a], false};
        } else if (new_estimates > 0) {
            odds->former = odds->probability / new_estimates * dropped;
            odds->probability = odds->probability / new_estimates * new_share;
        }
    }
    bool whole = n_surviving == branch->end - branch->first &&
                 n_surviving == version_out_degree(&branch->pairing->old, branch->partner);
    return whole ? BRANCH_KEPT : BRANCH_AMENDED;
}

static enum branch_verdict decide_switch(struct branch *branch, bool same_test)
{
    struct pairing *pairing = branch->pairing;
    enum case_numbering numbering = pairing_compare_cases(pairing, branch->block);
    bool labels_hold = numbering == CASES_KEPT || (numbering == CASES_UNKNOWN && same_test);

    for (uint32_t a = branch->first; a < branch->end; a++)
        if (pairing->by_target[a] != GRAPH_NONE)
            branch->inherited[pairing->by_target[a]] = true;
    for (uint32_t a = branch->first; a < branch->end; a++) {
        uint32_t old_arc = pairing->by_label[a];
        bool holds = labels_hold || pairing->current.graph->arcs[a].label == ARC_DEFAULT;
        if (holds && pairing->by_target[a] == GRAPH_NONE && old_arc != GRAPH_NONE &&
            !branch->inherited[old_arc])
            pairing->by_target[a] = old_arc;
    }
    return inherit(branch, pairing->by_target);
}

/* Sets the former shares of a two-way branch by where its arcs lead.  One arc tells for both.  */
static void recall_former_shares(struct branch *branch)
{
    double total = old_outflow(branch);

    if (total == 0 || branch->end - branch->first != 2 ||
        version_out_degree(&branch->pairing->old, branch->partner) != 2)
        return;
    uint32_t old_first = branch->pairing->old.adjacency.first_out[branch->partner];
    for (uint32_t i = 0; i < 2; i++) {
        uint32_t old_arc = branch->pairing->by_target[branch->first + i];
        if (old_arc == GRAPH_NONE)
            continue;
        uint32_t other_old_arc = old_arc == old_first ? old_first + 1 : old_first;
        branch->odds[branch->first + i].former = old_count(branch, old_arc) / total;
        branch->odds[branch->first + 1 - i].former = old_count(branch, other_old_arc) / total;
    }
}

static bool leaves_loop(const struct branch *branch)
{
    for (uint32_t a = branch->first; a < branch->end; a++)
        if (branch->nest->left[a] != GRAPH_NONE)
            return true;
    return false;
}

static enum branch_verdict blend(struct branch *branch)
{
    struct arc_odds *odds = &branch->odds[branch->first];
    double estimates[2] = {odds[0].probability, odds[1].probability};
    enum branch_verdict verdict = inherit(branch, branch->pairing->by_label);

    /* Any share of an estimate would cut a loop of a million trips to a few dozen.  */
    if (verdict != BRANCH_KEPT || leaves_loop(branch))
        return verdict;
    for (uint32_t i = 0; i < 2; i++) {
        odds[i].probability =
            BLEND_OLD_SHARE * odds[i].probability + (1 - BLEND_OLD_SHARE) * estimates[i];
        odds[i].estimated = true;
    }
    return BRANCH_BLENDED;
}

static enum branch_verdict decide(struct branch *branch)
{
    struct pairing *pairing = branch->pairing;
    const struct block *was = &pairing->old.graph->blocks[branch->partner];
    const struct block *now = &pairing->current.graph->blocks[branch->block];
    uint32_t degree = branch->end - branch->first;
    enum branch_verdict verdict;

    pairing_align_labels(pairing, branch->partner, branch->block);
    uint32_t n_same_targets = pairing_align_targets(pairing, branch->partner, branch->block);

    if (version_is_switch(&pairing->current, branch->block) &&
        version_is_switch(&pairing->old, branch->partner))
        return decide_switch(branch, was->test == now->test);
    if (was->test == now->test)
        verdict = inherit(branch, pairing->by_label);
    else if (degree == 2 && now->test_shape != 0 && was->test_shape == now->test_shape)
        verdict = blend(branch);
    else if (degree == 2 && n_same_targets == 2)
        verdict = BRANCH_DOUBTFUL;
    else
        return BRANCH_NEW;
    if (verdict != BRANCH_NEW)
        recall_former_shares(branch);
    return verdict;
}

void branches_decide(struct branches *branches, struct pairing *pairing,
                     const struct loop_nest *nest, const double *estimates)
{
    const struct version *current = &pairing->current;
    branches->verdicts = XNEWVEC(enum branch_verdict, current->graph->n_blocks);
    branches->odds = XNEWVEC(struct arc_odds, current->graph->n_arcs);
    struct branch branch = {.pairing = pairing,
                            .nest = nest,
                            .odds = branches->odds,
                            .inherited = XCNEWVEC(bool, pairing->old.graph->n_arcs)};

    for (uint32_t b = 0; b < current->graph->n_blocks; b++) {
        branch.block = b;
        branch.partner = current->partner[b];
        branch.first = current->adjacency.first_out[b];
        branch.end = current->adjacency.first_out[b + 1];
        take_estimates(&branch, estimates);
        branches->verdicts[b] = branch.partner == GRAPH_NONE ? BRANCH_NEW : decide(&branch);
    }
    free(branch.inherited);
}

void branches_free(struct branches *branches)
{
    free(branches->verdicts);
    free(branches->odds);
}
