/* Specialising a function for a value that is usual, not certain (Muth, Watterson and Debray, "Code
   specialization based on value profiles", SAS 2000).  They clone regions; this clones whole
   functions, and so leaves the folding itself to the compiler.

   A value's "saving" is the sum, over the argument's uses, of the block's count times what a
   constant saves in that role.  Two arguments are fixed together if both are usual enough that
   their pair must be.  The cost is linear in the uses.  */
#include "passes/specialize/specialize.h"

#include "profdb/graph/loops.h"
#include "profdb/profile/privacy.h"

#include <libiberty.h>
#include <stdlib.h>

/* Of the calls.  Below this, the guard is mispredicted too often.  */
static const double least_share = 0.6;
/* Of the function's own instructions.  The estimates are no finer than this.  */
static const double least_speed_up = 0.05;
/* Instructions, for each argument that the guard tests.  */
static const double guard_cost = 2;
/* Clones may add this share of the functions' size, and these instructions besides.  */
static const double budget_share = 0.2, budget_floor = 2000;
/* GCC unrolls a loop completely up to this many tests, and copies this many items inline.  */
static const uint64_t unrolled_tests = 17, inlined_size = 64;
/* However usual the value was, the original keeps the rest of each count.  It then stays hot, and
   is as fast as ever when other values come.  */
static const double greatest_share = 15.0 / 16;

/* Instructions, or their worth in time, for each execution.  */
static const double role_savings[N_ROLES] = {
    [ROLE_ARITHMETIC] = 1, [ROLE_TEST] = 2,     [ROLE_SELECTOR] = 4,
    [ROLE_BOUND] = 3,      [ROLE_DIVISOR] = 12, [ROLE_SHIFT] = 1,
    [ROLE_FACTOR] = 1,     [ROLE_SIZE] = 12,    [ROLE_CALLEE] = 8,
};

static bool ends_short_loop(const struct graph *graph, const struct adjacency *adjacency,
                            uint32_t block)
{
    for (uint32_t a = adjacency->first_out[block]; a < adjacency->first_out[block + 1]; a++)
        if (count_multiply(graph->arcs[a].count, unrolled_tests) < graph->blocks[block].count)
            return false;
    return true;
}

/* As if every call had the value.  */
static double saving_of(const struct graph *graph, const struct adjacency *adjacency,
                        struct binding binding)
{
    double saving = 0;
    for (uint32_t i = 0; i < binding.site->n_uses; i++) {
        struct value_use use = binding.site->uses[i];
        uint64_t count = graph->blocks[use.block].count;
        /* GCC would take it out of its loops anyway, or make an addition of it.  */
        if ((use.role == ROLE_ARITHMETIC ||
             (use.role == ROLE_FACTOR && !is_short_stride(binding.value))) &&
            count > graph->arcs[0].count)
            count = graph->arcs[0].count;
        if ((use.role == ROLE_BOUND && !ends_short_loop(graph, adjacency, use.block)) ||
            (use.role == ROLE_SIZE && binding.value > inlined_size))
            count = 0;
        saving += (double)count * role_savings[use.role];
    }
    return saving;
}

struct candidate {
    struct binding binding;
    double share, saving;
};

/* The BINDING_LIMIT usual values that save the most, best first.  */
static unsigned find_candidates(const struct record *function, uint64_t profile_weight,
                                struct candidate *best)
{
    struct adjacency adjacency;
    adjacency_init(&adjacency, &function->graph);
    unsigned found = 0;
    for (uint32_t i = 0; i < function->sites.count; i++) {
        const struct value_site *site = &function->sites.items[i];
        struct value_count top;
        if (site->kind != VALUE_ARGUMENT || !site_top_values(site, &top, 1) ||
            site_share(site, top.count) < least_share ||
            !value_may_be_kept(function, site, top, profile_weight))
            continue;
        struct candidate next = {{site, top.value}, site_share(site, top.count), 0};
        next.saving = saving_of(&function->graph, &adjacency, next.binding);
        unsigned place = found;
        for (;
             place > 0 && best[place - 1].share * best[place - 1].saving < next.share * next.saving;
             place--)
            best[place] = best[place - 1];
        best[place] = next;
        found += found < BINDING_LIMIT;
    }
    adjacency_free(&adjacency);
    return found;
}

static double instructions_run(const struct graph *graph)
{
    double instructions = 1;
    for (uint32_t b = GRAPH_FIRST_BLOCK; b < graph->n_blocks; b++)
        instructions += (double)graph->blocks[b].count * graph->blocks[b].size;
    return instructions;
}

static void choose(const struct record *function, uint64_t profile_weight,
                   struct specialization *decision)
{
    struct candidate candidates[BINDING_LIMIT + 1];
    unsigned n_candidates = find_candidates(function, profile_weight, candidates);
    double share = 1, saving = 0, calls = (double)record_entry_count(function);
    for (unsigned i = 0; i < n_candidates; i++) {
        share -= 1 - candidates[i].share;
        saving += candidates[i].saving;
        double net = share * saving - (i + 1) * guard_cost * calls;
        if (i > 0 && (share < least_share || net <= decision->estimate.saving))
            break;
        decision->bindings[decision->n_bindings++] = candidates[i].binding;
        decision->share = share;
        decision->estimate.saving = net;
    }
    decision->estimate.growth = (double)graph_size(&function->graph);
    double speed_up = decision->estimate.saving / instructions_run(&function->graph);
    decision->refusal = !decision->n_bindings                  ? "no argument has a usual value"
                        : speed_up < least_speed_up            ? "too little would fold"
                        : !(function->traits & TRAIT_CLONABLE) ? "it cannot be cloned"
                        : !is_profitable(&decision->estimate, profile_weight)
                            ? "it does not run enough for its size"
                            : NULL;
}

void choose_specializations(const struct record *const *functions, size_t n_functions,
                            uint64_t profile_weight, struct specialization *decisions)
{
    struct cost_benefit *candidates = XNEWVEC(struct cost_benefit, n_functions);
    size_t n_candidates = 0;
    double budget = budget_floor;
    for (size_t i = 0; i < n_functions; i++) {
        decisions[i] = (struct specialization){.estimate.index = i};
        choose(functions[i], profile_weight, &decisions[i]);
        budget += budget_share * decisions[i].estimate.growth;
        if (!decisions[i].refusal)
            candidates[n_candidates++] = decisions[i].estimate;
    }
    sort_by_return(candidates, n_candidates);
    for (size_t i = 0; i < n_candidates; i++)
        if (candidates[i].growth <= budget)
            budget -= candidates[i].growth;
        else
            decisions[candidates[i].index].refusal = "the budget for clones is spent";
    free(candidates);
}

/* A block's share is the mean of those of the arcs that come to it from earlier in the order.  */
static double share_on_arrival(const struct graph *graph, const struct adjacency *adjacency,
                               const struct loop_nest *nest, const double *arc_shares,
                               uint32_t block)
{
    double taken = 0, all = 0;
    for (uint32_t i = adjacency->first_in[block]; i < adjacency->first_in[block + 1]; i++) {
        const struct arc *arc = &graph->arcs[adjacency->in_arcs[i]];
        if (!loop_nest_goes_back(nest, arc)) {
            /* The addend carries a share on through code that never ran.  */
            double count = (double)arc->count + 1e-6;
            taken += count * arc_shares[adjacency->in_arcs[i]];
            all += count;
        }
    }
    return all > 0 ? taken / all : 0;
}

void divide_counts(const struct graph *graph, double share, const bool *dead, double *block_shares,
                   double *arc_shares)
{
    struct adjacency adjacency;
    struct loop_nest nest;
    adjacency_init(&adjacency, graph);
    loop_nest_init(&nest, graph, &adjacency);
    for (uint32_t i = 0; i < graph->n_blocks; i++) {
        uint32_t b = nest.order[i], first = adjacency.first_out[b],
                 end = adjacency.first_out[b + 1];
        block_shares[b] = b == GRAPH_ENTRY
                              ? share * greatest_share
                              : share_on_arrival(graph, &adjacency, &nest, arc_shares, b);
        double all = 0, live = 0;
        for (uint32_t a = first; a < end; a++) {
            all += (double)graph->arcs[a].count;
            live += dead[a] ? 0 : (double)graph->arcs[a].count;
        }
        double onward = live > 0 ? block_shares[b] * all / live : block_shares[b];
        for (uint32_t a = first; a < end; a++)
            arc_shares[a] = dead[a] ? 0 : onward < greatest_share ? onward : greatest_share;
    }
    loop_nest_free(&nest);
    adjacency_free(&adjacency);
}
