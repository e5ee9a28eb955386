/* A profile has only the commoner targets of a pointer.  The calls that are left over go, by type,
   to the functions that were entered more often than their known callers explain.  */
#include "profdb/tool/view/call-sites.h"

#include "profdb/base/bytes.h"
#include "profdb/base/compare.h"
#include "profdb/graph/graph.h"
#include "profdb/profile/line-spans.h"
#include "profdb/profile/record.h"
#include "profdb/profile/values.h"
#include "profdb/tool/function-index.h"

#include <libiberty.h>
#include <math.h>
#include <stdlib.h>

/* A target's count is an estimate, so less than this share left over means nothing.  */
static const double least_leftover = 0.2;
/* Of any pointer's calls, so many may have gone to targets that were not captured.  */
static const double unseen_share = 0.02;

enum {
    /* For each function.  Only the busiest pointers of a type are taken.  */
    GUESS_LIMIT = 8
};

/* Calls through a pointer, or entries of a function, that nothing accounts for.  */
struct leftover {
    uint32_t signature;
    bool is_entry;
    struct call_site site;
};

struct finder {
    const struct profile *profile;
    struct function_index index;
    struct writer sites, leftovers;
    uint64_t *claimed; /* For each record: the calls of it that have been found.  */
};

static int by_callee(const void *left, const void *right)
{
    const struct call_site *a = left, *b = right;
    const uint64_t keys[][2] = {
        {a->caller, b->caller}, {a->callee, b->callee}, {a->block, b->block}, {a->span, b->span},
        {a->row, b->row},       {a->kind, b->kind},     {a->count, b->count}};
    return order_by_keys(keys, ARRAY_SIZE(keys));
}

static void add_site(struct finder *finder, const struct record *callee, struct call_site site)
{
    if (callee && site.count) {
        site.callee = (size_t)(callee - finder->profile->records);
        finder->claimed[site.callee] = count_add(finder->claimed[site.callee], site.count);
        put_bytes(&finder->sites, &site, sizeof site);
    }
}

/* At the block's first line.  */
static struct call_site site_in(size_t r, const struct record *record,
                                const struct line_spans *spans, uint32_t block)
{
    uint32_t row = record->graph.blocks[block].line - (spans->count ? spans->items->first : 0);
    return (struct call_site){r, 0, block, 0, row, SITE_DIRECT, record->graph.blocks[block].count};
}

/* Their marks come in the same order, among those of malloc and free.  */
static void add_direct_calls(struct finder *finder, size_t r, const struct line_spans *spans)
{
    const struct record *record = &finder->profile->records[r];
    uint32_t next = 0;
    for (uint32_t i = 0; i < record->n_calls; i++) {
        struct call_site site = site_in(r, record, spans, record->calls[i].block);
        while (next < spans->n_calls &&
               (spans->calls[next].kind != CALL_DIRECT ||
                spans->calls[next].callee != (uint32_t)record->calls[i].callee))
            next++;
        if (next < spans->n_calls) {
            site.span = spans->calls[next].span;
            site.row = spans->calls[next++].row;
        }
        add_site(finder, function_index_find(&finder->index, record->calls[i].callee), site);
    }
}

static void move_to_its_mark(struct call_site *site, const struct line_spans *spans, uint32_t key)
{
    for (uint32_t s = 0; s < spans->count; s++)
        for (uint32_t i = 0; i < spans->items[s].n_marks; i++)
            if (spans->items[s].marks[i].kind == MARK_SITE &&
                spans->items[s].marks[i].index == key) {
                site->span = s;
                site->row = spans->items[s].marks[i].row;
                return;
            }
}

static void add_indirect_calls(struct finder *finder, size_t r, const struct line_spans *spans)
{
    const struct record *record = &finder->profile->records[r];
    size_t first = finder->sites.size / sizeof(struct call_site);
    for (uint32_t i = 0; i < record->sites.count; i++) {
        const struct value_site *values = &record->sites.items[i];
        if (values->kind != VALUE_TARGET || !values->n_values)
            continue;
        struct call_site site = site_in(r, record, spans, values->block);
        site.kind = SITE_INDIRECT;
        move_to_its_mark(&site, spans, (uint32_t)values->key);
        for (uint32_t v = 0; v < values->n_values; v++) {
            const struct record *callee =
                function_index_find(&finder->index, values->values[v].value);
            uint64_t entries = callee ? record_entry_count(callee) : 0;
            site.count = values->values[v].count < entries ? values->values[v].count : entries;
            add_site(finder, callee, site);
        }
    }
    const struct call_site *known = (const struct call_site *)finder->sites.data;
    for (uint32_t i = 0; i < spans->n_calls; i++) {
        const struct call_mark *call = &spans->calls[i];
        if (call->kind != CALL_INDIRECT)
            continue;
        struct leftover left = {call->callee,
                                false,
                                {r, 0, call->index, call->span, call->row, SITE_GUESSED,
                                 record->graph.blocks[call->index].count}};
        for (size_t k = first; known && k < finder->sites.size / sizeof *known; k++)
            if (known[k].block == call->index && known[k].span == call->span &&
                known[k].row == call->row)
                left.site.count = count_subtract(left.site.count, known[k].count);
        left.site.count =
            count_of(fmax((double)left.site.count,
                          unseen_share * (double)record->graph.blocks[call->index].count));
        if (left.site.count)
            put_bytes(&finder->leftovers, &left, sizeof left);
    }
}

static int by_type_then_count(const void *left, const void *right)
{
    const struct leftover *a = left, *b = right;
    return a->signature != b->signature     ? ORDER(a->signature, b->signature)
           : a->is_entry != b->is_entry     ? ORDER(a->is_entry, b->is_entry)
           : a->site.count != b->site.count ? ORDER(b->site.count, a->site.count)
                                            : by_callee(&a->site, &b->site);
}

/* Among leftovers of one type: the pointers', and then the functions'.  */
static void guess_calls(struct finder *finder, const struct leftover *first,
                        const struct leftover *end)
{
    double sums[2] = {0, 0};
    for (const struct leftover *each = first; each < end; each++)
        sums[each->is_entry] += (double)each->site.count;
    for (const struct leftover *entry = first; entry < end; entry++)
        for (size_t i = 0; entry->is_entry && i < GUESS_LIMIT && !first[i].is_entry; i++) {
            struct call_site site = first[i].site;
            site.count =
                count_of((double)entry->site.count * (double)site.count / fmax(sums[0], sums[1]));
            add_site(finder, &finder->profile->records[entry->site.callee], site);
        }
}

static void add_guesses(struct finder *finder, const uint32_t *signatures)
{
    for (size_t r = 0; r < finder->profile->n_records; r++) {
        uint64_t entries = record_entry_count(&finder->profile->records[r]);
        struct leftover left = {
            signatures[r],
            true,
            {.callee = r, .count = count_subtract(entries, finder->claimed[r])}};
        if ((double)left.site.count > least_leftover * (double)entries)
            put_bytes(&finder->leftovers, &left, sizeof left);
    }
    struct leftover *all = (struct leftover *)finder->leftovers.data;
    size_t count = finder->leftovers.size / sizeof *all;
    if (count)
        qsort(all, count, sizeof *all, by_type_then_count);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && all[end].signature == all[first].signature)
            end++;
        guess_calls(finder, all + first, all + end);
    }
}

struct call_sites call_sites_of(const struct profile *profile)
{
    struct finder finder = {profile, function_index_of(profile),
                            .claimed = XCNEWVEC(uint64_t, profile->n_records)};
    uint32_t *signatures = XCNEWVEC(uint32_t, profile->n_records);
    for (size_t r = 0; r < profile->n_records; r++) {
        if (!graph_weight(&profile->records[r].graph))
            continue;
        struct line_spans spans = line_spans_of(&profile->records[r]);
        signatures[r] = spans.signature;
        add_direct_calls(&finder, r, &spans);
        add_indirect_calls(&finder, r, &spans);
        line_spans_free(&spans);
    }
    add_guesses(&finder, signatures);

    struct call_sites sites = {(struct call_site *)finder.sites.data,
                               XCNEWVEC(size_t, profile->n_records + 1)};
    size_t count = finder.sites.size / sizeof *sites.items;
    if (count)
        qsort(sites.items, count, sizeof *sites.items, by_callee);
    for (size_t r = 0, s = 0; r < profile->n_records; sites.first[++r] = s)
        while (s < count && sites.items[s].caller == r)
            s++;
    free(signatures);
    free(finder.claimed);
    free(finder.leftovers.data);
    free(finder.index.entries);
    return sites;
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
