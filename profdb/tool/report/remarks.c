#include "profdb/tool/report/remarks.h"

#include "profdb/base/bytes.h"
#include "profdb/base/compare.h"
#include "profdb/graph/graph.h"
#include "profdb/profile/record.h"
#include "profdb/store/remarks.h"

#include <libiberty.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Functions by some key; among equals, the heaviest first.  */
struct keyed {
    uint64_t key, weight;
    size_t function;
};

struct keyed_functions {
    struct keyed *items;
    size_t count;
};

struct placer {
    const struct listing *listing;
    const struct call_sites *calls;
    struct keyed_functions by_key, by_name, by_file;
};

static int by_key_then_weight(const void *left, const void *right)
{
    const struct keyed *a = left, *b = right;
    return a->key != b->key         ? ORDER(a->key, b->key)
           : a->weight != b->weight ? ORDER(b->weight, a->weight)
                                    : ORDER(a->function, b->function);
}

static const struct keyed *first_with(const struct keyed_functions *all, uint64_t key)
{
    const struct keyed *found = bsearch(&key, all->items, all->count, sizeof *found, by_first_word);
    while (found && found > all->items && found[-1].key == key)
        found--;
    return found;
}

static size_t heaviest_with(const struct keyed_functions *all, uint64_t key)
{
    const struct keyed *found = first_with(all, key);
    return found ? found->function : NO_FUNCTION;
}

static void index_functions(struct placer *placer)
{
    struct keyed_functions *indexes[] = {&placer->by_key, &placer->by_name, &placer->by_file};
    for (size_t i = 0; i < ARRAY_SIZE(indexes); i++)
        indexes[i]->items = XNEWVEC(struct keyed, placer->listing->count);
    for (size_t f = 0; f < placer->listing->count; f++) {
        const struct listed_function *function = &placer->listing->functions[f];
        const struct record *record = function->record;
        uint64_t weight = record ? graph_weight(&record->graph) : 0;
        if (record) {
            placer->by_key.items[placer->by_key.count++] =
                (struct keyed){remark_key(record->name, record->file), weight, f};
            placer->by_name.items[placer->by_name.count++] =
                (struct keyed){remark_name(record->name), weight, f};
        }
        if (function->place.file)
            placer->by_file.items[placer->by_file.count++] =
                (struct keyed){remark_file(function->file), weight, f};
    }
    for (size_t i = 0; i < ARRAY_SIZE(indexes); i++)
        qsort(indexes[i]->items, indexes[i]->count, sizeof(struct keyed), by_key_then_weight);
}

/* The remark's line in the function that was compiled, wherever that has moved; or else in the
   busiest that has it.  The binary may be of the source as it was in training, or as it is now.  */
static struct listed_line find_line(const struct placer *placer, const struct placed_remark *remark)
{
    const struct listed_function *functions = placer->listing->functions;
    const struct remark *said = &remark->said;
    bool is_as_trained = false;
    if (remark->compiled != NO_FUNCTION) {
        const struct listed_function *own = &functions[remark->compiled];
        uint32_t line = said->line - said->function_line + listed_line(own);
        if (own->place.file && said->file == remark_file(own->file) &&
            line - own->place.first < own->n_lines)
            return (struct listed_line){remark->compiled, line};
        is_as_trained =
            said->function_line != listed_line(own) && said->function_line == own->record->line;
    }
    struct listed_line best = {remark->compiled, 0};
    uint64_t most = 0;
    for (const struct keyed *each = first_with(&placer->by_file, said->file);
         each && each < placer->by_file.items + placer->by_file.count && each->key == said->file;
         each++) {
        const struct listed_function *function = &functions[each->function];
        uint32_t row =
            said->line - (is_as_trained ? function->trained_first : function->place.first);
        if (row < function->n_lines && (!best.line || function->margins[row].count > most)) {
            best = (struct listed_line){each->function, function->place.first + row};
            most = function->margins[row].count;
        }
    }
    return best;
}

/* The search for the call that a remark is about: on its line, or else of the nearest count.  */
struct call_search {
    const struct placer *placer;
    const struct placed_remark *remark;
    const struct placed_remark *first; /* Of those before it.  */
    double distance;
    struct listed_line at;
    uint64_t count;
};

static bool is_at(struct listed_line a, struct listed_line b)
{
    return a.function == b.function && a.line == b.line;
}

static void consider_call(struct call_search *search, uint64_t count, uint32_t span, uint32_t row)
{
    const struct placed_remark *remark = search->remark;
    struct listed_line at = listed_line_at(search->placer->listing, remark->compiled, span, row);
    double distance = fabs((double)count - (double)remark->said.count) /
                      ((double)count + (double)remark->said.count + 1);
    /* Calls in a row have one count, and each should get its remark.  */
    for (const struct placed_remark *other = remark;
         !remark->said.line && other-- > search->first && other->compiled == remark->compiled;)
        if (is_at(other->at, at) && other->said.callee == remark->said.callee &&
            other->said.statement != remark->said.statement)
            distance += 1 / ((double)count + 1);
    if (distance < search->distance && (!remark->said.line || is_at(at, remark->at))) {
        search->distance = distance;
        search->at = at;
        search->count = count;
    }
}

/* GCC's count may be an estimate, so the profile's bounds it.  */
static void find_call(const struct placer *placer, struct placed_remark *remark,
                      const struct placed_remark *first)
{
    const struct record *records = placer->listing->profile->records;
    size_t caller = remark->compiled;
    uint64_t callee = remark->said.callee;
    struct call_search search = {placer, remark, first, INFINITY, remark->at, remark->said.count};
    remark->callee = heaviest_with(&placer->by_name, callee);
    if (caller == NO_FUNCTION)
        return;
    for (size_t s = placer->calls->first[caller]; s < placer->calls->first[caller + 1]; s++) {
        const struct call_site *site = &placer->calls->items[s];
        if (remark_name(records[site->callee].name) == callee) {
            remark->callee = site->callee;
            consider_call(&search, site->count, site->span, site->row);
        }
    }
    const struct line_spans *spans = &placer->listing->records[caller].spans;
    uint32_t identity = (uint32_t)callee;
    if (remark->callee != NO_FUNCTION)
        identity =
            (uint32_t)function_identity(records[remark->callee].name, records[remark->callee].unit);
    for (uint32_t i = 0; i < spans->n_calls; i++) {
        const struct call_mark *call = &spans->calls[i];
        if (call->kind == CALL_DIRECT && call->callee == identity)
            consider_call(&search, records[caller].graph.blocks[call->index].count, call->span,
                          call->row);
    }
    remark->at = search.at;
    remark->said.count = search.count < remark->said.count ? search.count : remark->said.count;
}

static int by_place(const void *left, const void *right)
{
    const struct remark *a = left, *b = right;
    const uint64_t keys[][2] = {
        {a->key, b->key}, {a->file, b->file}, {a->line, b->line}, {a->statement, b->statement}};
    int order = order_by_keys(keys, ARRAY_SIZE(keys));
    return order ? order : strcmp(a->text, b->text);
}

struct placed_remarks place_remarks(const struct binaries *binaries, const struct listing *listing,
                                    const struct call_sites *calls)
{
    struct writer read = {0};
    struct reader reader = reader_of(binaries->remarks.data, binaries->remarks.size);
    for (struct placed_remark next = {.callee = NO_FUNCTION}; next_remark(&reader, &next.said);)
        put_bytes(&read, &next, sizeof next);
    struct placed_remarks all = {0, (struct placed_remark *)read.data};
    size_t count = read.size / sizeof *all.items;
    if (count)
        qsort(all.items, count, sizeof *all.items, by_place);

    struct placer placer = {listing, .calls = calls};
    index_functions(&placer);
    for (size_t i = 0; i < count; i++) {
        struct placed_remark *remark = &all.items[all.count];
        *remark = all.items[i];
        remark->compiled = heaviest_with(&placer.by_key, remark->said.key);
        remark->at = remark->said.line ? find_line(&placer, remark)
                                       : (struct listed_line){remark->compiled, 0};
        /* A function's clones, inlined copies and copies in other units may say the same.  */
        bool is_repeat = all.count && !by_place(remark, remark - 1);
        remark -= is_repeat;
        if (is_repeat || remark->at.function == NO_FUNCTION)
            free(all.items[all.count].said.text);
        if (is_repeat)
            remark->said.count = count_add(remark->said.count, all.items[all.count].said.count);
        else
            all.count += remark->at.function != NO_FUNCTION;
    }
    for (struct placed_remark *remark = all.items; remark < all.items + all.count; remark++)
        if (remark->said.callee)
            find_call(&placer, remark, all.items);
    free(placer.by_key.items);
    free(placer.by_name.items);
    free(placer.by_file.items);
    return all;
}

void placed_remarks_free(struct placed_remarks *remarks)
{
    for (size_t i = 0; i < remarks->count; i++)
        free(remarks->items[i].said.text);
    free(remarks->items);
}
