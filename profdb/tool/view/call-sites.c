/* Inclusive weights are those of gprof (Graham, Kessler and McKusick, 1982): all calls of a
   function are taken to cost the same, and mutually recursive functions count as one.  */
#include "profdb/tool/view/call-sites.h"

#include "profdb/base/bytes.h"
#include "profdb/base/compare.h"
#include "profdb/graph/graph.h"
#include "profdb/profile/record.h"
#include "profdb/profile/values.h"
#include "profdb/tool/function-index.h"

#include <libiberty.h>
#include <math.h>
#include <stdlib.h>

static int by_callee(const void *left, const void *right)
{
    const struct call_site *a = left, *b = right;
    return a->caller != b->caller   ? ORDER(a->caller, b->caller)
           : a->callee != b->callee ? ORDER(a->callee, b->callee)
           : a->block != b->block   ? ORDER(a->block, b->block)
                                    : ORDER(a->count, b->count);
}

static void add_site(struct writer *all, const struct profile *profile, const struct record *callee,
                     struct call_site site)
{
    if (callee && site.count) {
        site.callee = (size_t)(callee - profile->records);
        put_bytes(all, &site, sizeof site);
    }
}

struct call_sites call_sites_of(const struct profile *profile)
{
    struct function_index index = function_index_of(profile);
    struct writer all = {0};
    size_t *first = XCNEWVEC(size_t, profile->n_records + 1);
    for (size_t r = 0; r < profile->n_records; r++) {
        const struct record *record = &profile->records[r];
        for (const struct call *call = record->calls;
             call && call < record->calls + record->n_calls; call++)
            add_site(
                &all, profile, function_index_find(&index, call->callee),
                (struct call_site){r, 0, call->block, record->graph.blocks[call->block].count});
        for (uint32_t i = 0; i < record->sites.count; i++) {
            const struct value_site *site = &record->sites.items[i];
            for (uint32_t v = 0; site->kind == VALUE_TARGET && v < site->n_values; v++)
                add_site(&all, profile, function_index_find(&index, site->values[v].value),
                         (struct call_site){r, 0, site->block, site->values[v].count});
        }
        first[r + 1] = all.size / sizeof(struct call_site);
    }
    if (all.size)
        qsort(all.data, first[profile->n_records], sizeof(struct call_site), by_callee);
    free(index.entries);
    return (struct call_sites){(struct call_site *)all.data, first};
}

void call_sites_free(struct call_sites *sites)
{
    free(sites->items);
    free(sites->first);
}

uint64_t sum_calls_to_callee(const struct call_sites *sites, size_t *next)
{
    struct call_site head = sites->items[*next];
    uint64_t count = 0;
    for (; *next < sites->first[head.caller + 1] && sites->items[*next].callee == head.callee;
         ++*next)
        count = count_add(count, sites->items[*next].count);
    return count;
}

/* For Tarjan's search for strongly connected components, which finishes callees first.  */
struct node {
    size_t number, lowest; /* From 1, in order of discovery.  */
    size_t parent, next_site;
    size_t cycle;   /* Its component's root, plus 1; or 0 until that is finished.  */
    double claimed; /* The counts of the sites that call it.  */
    /* At the root: the component's inclusive weight, for each call from outside.  */
    double per_call;
};

struct search {
    const struct profile *profile;
    const struct call_sites *sites;
    struct node *nodes;
    size_t *unfinished, n_unfinished, n_found;
    double *weights;
};

static void finish_cycle(struct search *search, size_t root)
{
    struct node *nodes = search->nodes;
    size_t end = search->n_unfinished;
    do
        nodes[search->unfinished[--search->n_unfinished]].cycle = root + 1;
    while (search->unfinished[search->n_unfinished] != root);

    /* Calls through pointers are estimates.  Those that went unseen into a cycle most likely came
       from within it.  */
    bool is_cycle = end - search->n_unfinished > 1;
    double weight = 0, entries = 0;
    for (size_t i = search->n_unfinished; i < end; i++) {
        size_t r = search->unfinished[i];
        weight += (double)graph_weight(&search->profile->records[r].graph);
        entries += fmax(is_cycle ? 0 : (double)record_entry_count(&search->profile->records[r]),
                        nodes[r].claimed);
        for (size_t s = search->sites->first[r]; s < search->sites->first[r + 1]; s++) {
            const struct call_site *site = &search->sites->items[s];
            size_t other = nodes[site->callee].cycle - 1;
            entries -= other == root ? (double)site->count : 0;
            weight += search->weights[s] = nodes[other].per_call * (double)site->count;
        }
    }
    nodes[root].per_call = weight / fmax(entries, 1);
}

static size_t discover(struct search *search, size_t r, size_t parent)
{
    struct node *node = &search->nodes[r];
    node->number = node->lowest = ++search->n_found;
    node->parent = parent;
    node->next_site = search->sites->first[r];
    return search->unfinished[search->n_unfinished++] = r;
}

static void search_from(struct search *search, size_t start)
{
    for (size_t r = discover(search, start, SIZE_MAX); r != SIZE_MAX;) {
        struct node *node = &search->nodes[r];
        if (node->next_site == search->sites->first[r + 1]) {
            if (node->lowest == node->number)
                finish_cycle(search, r);
            r = node->parent;
            continue;
        }
        /* A site is met again on the way back from its callee.  */
        size_t callee = search->sites->items[node->next_site].callee;
        const struct node *other = &search->nodes[callee];
        if (!other->number) {
            r = discover(search, callee, r);
            continue;
        }
        if (!other->cycle && other->lowest < node->lowest)
            node->lowest = other->lowest;
        node->next_site++;
    }
}

double *inclusive_weights(const struct profile *profile, const struct call_sites *sites)
{
    size_t n_sites = sites->first[profile->n_records];
    struct search search = {profile, sites, XCNEWVEC(struct node, profile->n_records),
                            XNEWVEC(size_t, profile->n_records),
                            .weights = XCNEWVEC(double, n_sites)};
    for (size_t s = 0; s < n_sites; s++)
        search.nodes[sites->items[s].callee].claimed += (double)sites->items[s].count;
    for (size_t r = 0; r < profile->n_records; r++)
        if (!search.nodes[r].number)
            search_from(&search, r);
    free(search.nodes);
    free(search.unfinished);
    return search.weights;
}
