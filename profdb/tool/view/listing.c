#include "profdb/tool/view/listing.h"

#include "profdb/base/bytes.h"
#include "profdb/base/hash.h"
#include "profdb/graph/graph.h"
#include "profdb/profile/record.h"
#include "profdb/tool/view/line-counts.h"

#include <inttypes.h>
#include <libiberty.h>
#include <splay-tree.h>
#include <stdlib.h>

struct gathering {
    struct writer functions;
    splay_tree numbers; /* By place_key.  */
};

/* The instances of a template have one place, and differ in NAME.  */
static splay_tree_key place_key(struct place place, uint64_t name)
{
    return hash_word(hash_word((uintptr_t)place.file, place.first), name);
}

static const uint64_t any_record = UINT64_MAX, only_inlined = UINT64_MAX - 1;

static struct listed_function *function_at(const struct gathering *all, size_t number)
{
    return (struct listed_function *)all->functions.data + number;
}

static void add_own(struct gathering *all, struct listing *listing, size_t r,
                    struct sources *sources)
{
    const struct record *record = &listing->profile->records[r];
    struct line_spans spans = line_spans_of(record);
    struct place place = sources_locate_own(sources, &spans);
    note_if_lost(&listing->lost, record, place);
    listing->records[r] = (struct listed_record){spans, XNEWVEC(size_t, spans.count)};
    struct listed_function function = {record, .file = record->file, .place = place};
    if (spans.count) {
        listing->records[r].functions[0] = place.file ? r : NO_FUNCTION;
        function.trained_first = spans.items->first;
        function.n_lines = spans.items->n_lines;
    }
    put_bytes(&all->functions, &function, sizeof function);
    if (place.file) {
        splay_tree_insert(all->numbers, place_key(place, (uint32_t)name_hash(record->name)), r);
        splay_tree_insert(all->numbers, place_key(place, any_record), r);
    }
}

static size_t add_copy(struct gathering *all, const struct line_span *span, struct sources *sources)
{
    struct place place = sources_locate(sources, span);
    if (!place.file)
        return NO_FUNCTION;
    splay_tree_node node = splay_tree_lookup(
        all->numbers, place_key(place, span->name ? span->name_hash : any_record));
    node = node ? node : splay_tree_lookup(all->numbers, place_key(place, only_inlined));
    if (!node) {
        char *name = span->name ? xstrdup(span->name)
                                : xasprintf("%s:%" PRIu32, lbasename(span->file), span->first);
        struct listed_function added = {NULL, name, span->file, place,
                                        .trained_first = span->first};
        node = splay_tree_insert(all->numbers, place_key(place, only_inlined),
                                 all->functions.size / sizeof added);
        put_bytes(&all->functions, &added, sizeof added);
    }
    struct listed_function *function = function_at(all, node->value);
    function->n_lines = span->n_lines > function->n_lines ? span->n_lines : function->n_lines;
    return node->value;
}

uint64_t inlined_call_count(const struct record *record, const struct call_mark *call)
{
    return call->kind == CALL_INLINED ? record->graph.blocks[call->index].count
                                      : record->graph.arcs[call->index].count;
}

static void add_counts(struct listing *listing, size_t r)
{
    const struct listed_record *own = &listing->records[r];
    struct line_counter counter = {.record = &listing->profile->records[r]};
    uint64_t *entries = XCNEWVEC(uint64_t, own->spans.count);
    for (uint32_t i = 0; i < own->spans.n_calls; i++) {
        const struct call_mark *call = &own->spans.calls[i];
        if (call->kind >= CALL_INLINED)
            entries[call->callee] =
                count_add(entries[call->callee], inlined_call_count(counter.record, call));
    }
    for (uint32_t s = 0; s < own->spans.count; s++) {
        if (own->functions[s] == NO_FUNCTION)
            continue;
        struct listed_function *function = &listing->functions[own->functions[s]];
        const struct line_span *span = &own->spans.items[s];
        if (!function->margins)
            function->margins = XCNEWVEC(struct margin, function->n_lines);
        margins_add(function->margins, &counter, span, function->place.first);
        if (s)
            function->inlined_entries =
                count_add(function->inlined_entries,
                          span->name ? entries[s] : count_first_line(&counter, span).count);
    }
    free(entries);
    line_counter_free(&counter);
}

struct listing listing_of(const struct profile *profile, struct sources *sources)
{
    struct listing listing = {profile, XNEWVEC(struct listed_record, profile->n_records),
                              .count = 0};
    struct gathering all = {.numbers = splay_tree_new(splay_tree_compare_pointers, NULL, NULL)};
    for (size_t r = 0; r < profile->n_records; r++)
        add_own(&all, &listing, r, sources);
    for (struct listed_record *own = listing.records; own < listing.records + profile->n_records;
         own++)
        for (uint32_t s = 1; s < own->spans.count; s++)
            own->functions[s] = add_copy(&all, &own->spans.items[s], sources);
    splay_tree_delete(all.numbers);
    listing.functions = function_at(&all, 0);
    listing.count = all.functions.size / sizeof(struct listed_function);
    for (size_t r = 0; r < profile->n_records; r++)
        add_counts(&listing, r);
    return listing;
}

void listing_free(struct listing *listing)
{
    for (size_t f = 0; f < listing->count; f++) {
        margins_free(listing->functions[f].margins, listing->functions[f].n_lines);
        free(listing->functions[f].name);
    }
    for (size_t r = 0; r < listing->profile->n_records; r++) {
        line_spans_free(&listing->records[r].spans);
        free(listing->records[r].functions);
    }
    free(listing->records);
    free(listing->functions);
}

uint64_t listed_entries(const struct listed_function *function)
{
    return count_add(function->record ? record_entry_count(function->record) : 0,
                     function->inlined_entries);
}

uint32_t listed_line(const struct listed_function *function)
{
    uint32_t trained = function->record ? function->record->line : function->trained_first;
    uint32_t row = trained - function->trained_first;
    return !function->place.file ? trained
                                 : function->place.first + (row < function->n_lines ? row : 0);
}

struct listed_line listed_line_at(const struct listing *listing, size_t record, uint32_t span,
                                  uint32_t row)
{
    const struct listed_record *own = &listing->records[record];
    size_t function = span < own->spans.count ? own->functions[span] : NO_FUNCTION;
    if (function == NO_FUNCTION || row >= listing->functions[function].n_lines)
        return (struct listed_line){record, 0};
    return (struct listed_line){function, listing->functions[function].place.first + row};
}
