/* A profile has no stacks.  As in gprof (Graham, Kessler and McKusick, 1982), all calls of a
   function are taken to cost the same.  gprof makes one node of mutually recursive functions, which
   would be most of an interpreter.  Here cycles are cut instead: each function keeps the busiest
   way to it from a root, and the other calls are kept, busiest first, unless they would close a
   cycle. */
#include "profdb/tool/view/inclusive.h"

#include "profdb/graph/graph.h"
#include "profdb/profile/record.h"
#include "profdb/tool/output.h"

#include <libiberty.h>
#include <splay-tree.h>
#include <stdlib.h>

enum {
    /* Functions.  A call whose callee leads to more is taken to close a cycle.  */
    SEARCH_LIMIT = 5000
};

struct cutter {
    const struct profile *profile;
    const struct call_sites *sites;
    struct inclusive result; /* Its shares are first counts of calls.  */
    struct ranked *order;    /* The sites, busiest first.  */
    size_t *ranks;           /* Each site's place there.  */
    size_t *visits, *stack, n_searches;
};

/* Prim's algorithm, from every function in the stack.  */
static void grow_tree(struct cutter *cutter, size_t depth)
{
    const struct call_sites *sites = cutter->sites;
    splay_tree fringe = splay_tree_new(splay_tree_compare_pointers, NULL, NULL);
    for (;;) {
        while (depth > 0) {
            size_t r = cutter->stack[--depth];
            for (size_t s = sites->first[r]; s < sites->first[r + 1]; s++)
                splay_tree_insert(fringe, cutter->ranks[s], s);
        }
        splay_tree_node best = splay_tree_min(fringe);
        if (!best)
            break;
        const struct call_site *site = &sites->items[best->value];
        if (!cutter->visits[site->callee]) {
            cutter->visits[cutter->stack[depth++] = site->callee] = 1;
            cutter->result.shares[best->value] = (double)site->count;
        }
        splay_tree_remove(fringe, best->key);
    }
    splay_tree_delete(fringe);
}

/* A root is called mostly from elsewhere.  A cycle that nothing enters starts at any function.  */
static void grow_trees(struct cutter *cutter)
{
    size_t n_records = cutter->profile->n_records, depth = 0;
    double *claimed = XCNEWVEC(double, n_records), *roots = cutter->result.root_shares;
    for (size_t s = 0; s < cutter->sites->first[n_records]; s++)
        claimed[cutter->sites->items[s].callee] += (double)cutter->sites->items[s].count;
    for (size_t r = 0; r < n_records; r++) {
        double entries = (double)record_entry_count(&cutter->profile->records[r]);
        if (claimed[r] <= entries / 2) {
            roots[r] = claimed[r] > 0 ? entries - claimed[r] : 1;
            cutter->visits[cutter->stack[depth++] = r] = 1;
        }
    }
    grow_tree(cutter, depth);
    for (size_t r = 0; r < n_records; r++)
        if (!cutter->visits[r]) {
            roots[r] = 1;
            cutter->visits[cutter->stack[0] = r] = 1;
            grow_tree(cutter, 1);
        }
    cutter->n_searches = 1;
    free(claimed);
}

static bool closes_cycle(struct cutter *cutter, const struct call_site *call)
{
    const struct call_sites *sites = cutter->sites;
    size_t depth = 0, search = ++cutter->n_searches;
    cutter->stack[depth++] = call->callee;
    for (unsigned n = 0; depth > 0; n++) {
        size_t r = cutter->stack[--depth];
        if (r == call->caller || n == SEARCH_LIMIT)
            return true;
        for (size_t s = sites->first[r]; s < sites->first[r + 1]; s++)
            if (cutter->result.shares[s] > 0 && cutter->visits[sites->items[s].callee] != search)
                cutter->visits[cutter->stack[depth++] = sites->items[s].callee] = search;
    }
    return false;
}

/* Turns counts into shares, and sums the weights from the callees up.  */
static void add_up(struct cutter *cutter)
{
    const struct call_sites *sites = cutter->sites;
    struct inclusive *result = &cutter->result;
    size_t n_records = cutter->profile->n_records, n_sites = sites->first[n_records], n_sorted = 0;
    double *calls = XDUPVEC(double, result->root_shares, n_records);
    size_t *n_callers = XCNEWVEC(size_t, n_records), *sorted = cutter->stack;
    for (size_t s = 0; s < n_sites; s++) {
        calls[sites->items[s].callee] += result->shares[s];
        n_callers[sites->items[s].callee] += result->shares[s] > 0;
    }
    for (size_t r = 0; r < n_records; r++) {
        result->root_shares[r] /= calls[r];
        if (!n_callers[r])
            sorted[n_sorted++] = r;
    }
    for (size_t i = 0; i < n_sorted; i++)
        for (size_t s = sites->first[sorted[i]]; s < sites->first[sorted[i] + 1]; s++)
            if (result->shares[s] > 0 && !--n_callers[sites->items[s].callee])
                sorted[n_sorted++] = sites->items[s].callee;
    while (n_sorted > 0) {
        size_t r = sorted[--n_sorted];
        result->weights[r] = (double)graph_weight(&cutter->profile->records[r].graph);
        for (size_t s = sites->first[r]; s < sites->first[r + 1]; s++) {
            result->shares[s] /= calls[sites->items[s].callee];
            result->weights[r] += weight_of_site(result, sites, s);
        }
    }
    free(n_callers);
    free(calls);
}

struct inclusive inclusive_of(const struct profile *profile, const struct call_sites *sites)
{
    size_t n_records = profile->n_records, n_sites = sites->first[n_records];
    struct cutter cutter = {
        profile,
        sites,
        {XCNEWVEC(double, n_records), XCNEWVEC(double, n_sites), XCNEWVEC(double, n_records)},
        XNEWVEC(struct ranked, n_sites),
        XNEWVEC(size_t, n_sites),
        XCNEWVEC(size_t, n_records),
        .stack = XNEWVEC(size_t, n_records)};
    /* Of calls that were made once, that into the busiest function is likeliest to lead to the
     * work. */
    for (size_t s = 0; s < n_sites; s++) {
        double entries = (double)record_entry_count(&profile->records[sites->items[s].callee]);
        cutter.order[s] = (struct ranked){(double)sites->items[s].count - 1 / (1 + entries), s};
    }
    sort_ranked(cutter.order, n_sites);
    for (size_t i = 0; i < n_sites; i++)
        cutter.ranks[cutter.order[i].index] = i;
    grow_trees(&cutter);
    for (size_t i = 0; i < n_sites; i++) {
        size_t s = cutter.order[i].index;
        if (cutter.result.shares[s] == 0 && !closes_cycle(&cutter, &sites->items[s]))
            cutter.result.shares[s] = (double)sites->items[s].count;
    }
    add_up(&cutter);
    free(cutter.order);
    free(cutter.ranks);
    free(cutter.visits);
    free(cutter.stack);
    return cutter.result;
}

void inclusive_free(struct inclusive *inclusive)
{
    free(inclusive->weights);
    free(inclusive->shares);
    free(inclusive->root_shares);
}
