/* A function's record is sought in widening circles: by name and unit; by name; by the name that
   its callers used to call; and by the shape of its source alone.  Within a circle the candidates
   are ranked.  Where the best is not clearly this function's, there is no record: another
   function's counts would be worse than none.

   A candidate is "related" if it has a global name, or comes from what looks like this unit.
   Each lookup costs O(log records) plus the candidates in the circles that it needs.  */
#include "profdb/store/lookup.h"

#include "profdb/base/compare.h"
#include "profdb/base/hash.h"
#include "profdb/graph/graph.h"
#include "profdb/store/merged.h"

#include <libiberty.h>
#include <stdlib.h>
#include <string.h>

/* Of SKETCH_SIZE.  Unrelated units agree this far once in 30,000 times.  */
static const unsigned related_agreement = 3;

/* A shape that more records share than this is too common to identify anything.  */
static const uint64_t shape_limit = 256;

/* A shape alone is believed across units only if it has this many blocks with code.  */
static const uint32_t distinctive_blocks = 4;

enum {
    /* For comparing blocks by hash.  Resemblance only breaks ties, so collisions do little harm. */
    N_BUCKETS = 1024
};

/* Compared in this order; more is better.  */
enum criterion {
    BY_CLOSENESS,
    BY_SAME_UNIT,
    BY_SAME_CHECKSUM,
    BY_SAME_PATH,
    BY_AGREEMENT,
    BY_SAME_FILE,
    BY_RESEMBLANCE,
    N_CRITERIA
};

enum closeness {
    UNFIT,
    UNRELATED_BUT_UNCHANGED,
    RELATED_BUT_STALE,
    RELATED_WITH_OTHER_GRAPH,
    RELATED_AND_EXACT
};

struct search {
    struct renames *renames;
    const struct record *function;
    uint64_t graph_hash;
    struct finding *best;
    unsigned rank[N_CRITERIA];
    bool ambiguous; /* Another function's record ranks the same.  */
};

static unsigned bucket_of(const struct block *block)
{
    return hash_word(block->content, block->test) % N_BUCKETS;
}

/* Roughly how many blocks the two graphs have in common.  */
static unsigned resemblance(const struct graph *a, const struct graph *b)
{
    unsigned unmatched[N_BUCKETS] = {0}, common = 0;
    for (uint32_t i = GRAPH_FIRST_BLOCK; i < a->n_blocks; i++)
        unmatched[bucket_of(&a->blocks[i])]++;
    for (uint32_t i = GRAPH_FIRST_BLOCK; i < b->n_blocks; i++) {
        unsigned bucket = bucket_of(&b->blocks[i]);
        if (unmatched[bucket] > 0) {
            unmatched[bucket]--;
            common++;
        }
    }
    return common;
}

/* Units with nothing but main, or with all their code in included files, have equal sketches
   and yet nothing in common.  */
static unsigned agreement(const struct sketch *a, const struct sketch *b)
{
    return sketch_is_empty(a) ? 0 : sketch_agreement(a, b);
}

static enum verdict judge(const struct search *search, const struct record *record)
{
    const struct record *function = search->function;
    if (!source_is_unchanged(search->renames, record, &record->source, &function->source, false))
        return VERDICT_STALE;
    return record->graph.n_blocks == function->graph.n_blocks &&
                   record->graph.n_arcs == function->graph.n_arcs &&
                   graph_hash(&record->graph) == search->graph_hash
               ? VERDICT_EXACT
               : VERDICT_INLINED;
}

static void rank_record(const struct search *search, const struct record *record,
                        enum verdict verdict, bool by_shape, unsigned rank[N_CRITERIA])
{
    const struct record *function = search->function;
    rank[BY_SAME_UNIT] = record->unit == function->unit && !(by_shape && record->unit == 0);
    rank[BY_SAME_CHECKSUM] = record->checksum == function->checksum;
    rank[BY_SAME_PATH] = strcmp(record->file, function->file) == 0;
    rank[BY_AGREEMENT] = agreement(&record->sketch, &function->sketch);
    rank[BY_SAME_FILE] = strcmp(lbasename(record->file), lbasename(function->file)) == 0;
    rank[BY_RESEMBLANCE] =
        verdict == VERDICT_EXACT ? 0 : resemblance(&record->graph, &function->graph);

    /* Many programs have a main in a main.c, or in a unit that has little else.  */
    bool is_akin =
        (rank[BY_SAME_UNIT] && (function->unit || !(function->traits & TRAIT_INTERNAL))) ||
        rank[BY_AGREEMENT] >= related_agreement;
    bool is_alone = sketch_is_empty(&record->sketch) || sketch_is_empty(&function->sketch);
    if (strcmp(function->name, "main") == 0 ? rank[BY_SAME_FILE] && (is_akin || is_alone)
                                            : rank[BY_SAME_FILE] || is_akin)
        rank[BY_CLOSENESS] = verdict == VERDICT_EXACT     ? RELATED_AND_EXACT
                             : verdict == VERDICT_INLINED ? RELATED_WITH_OTHER_GRAPH
                                                          : RELATED_BUT_STALE;
    else
        rank[BY_CLOSENESS] = verdict == VERDICT_STALE ? UNFIT : UNRELATED_BUT_UNCHANGED;

    /* A function that is still here under its old name has not been renamed.  */
    if (by_shape &&
        (verdict == VERDICT_STALE || find_definition(search->renames, name_hash(record->name)) ||
         (rank[BY_CLOSENESS] == UNRELATED_BUT_UNCHANGED &&
          record->graph.n_blocks < GRAPH_FIRST_BLOCK + distinctive_blocks)))
        rank[BY_CLOSENESS] = UNFIT;
}

static void consider(struct search *search, struct record *record, bool by_shape)
{
    enum verdict verdict = judge(search, record);
    unsigned rank[N_CRITERIA];
    rank_record(search, record, verdict, by_shape, rank);
    int order = 0;
    for (unsigned i = 0; i < N_CRITERIA && !order; i++)
        order = ORDER(rank[i], search->rank[i]);

    struct record *best = &search->best->record;
    if (rank[BY_CLOSENESS] == UNFIT)
        order = -1;
    else if (order > 0)
        search->ambiguous = false;
    else if (order == 0 && (strcmp(record->name, best->name) != 0 ||
                            (record->unit != best->unit &&
                             (!rank[BY_SAME_FILE] || strcmp(record->file, best->file) != 0))))
        search->ambiguous = true;
    else if (order == 0)
        order = graph_weight(&record->graph) > graph_weight(&best->graph) ? 1 : -1;

    if (order > 0) {
        record_free(best);
        *search->best = (struct finding){.verdict = verdict, .record = *record};
        memcpy(search->rank, rank, sizeof rank);
    } else {
        record_free(record);
    }
}

static void search_key(struct search *search, uint64_t key, bool by_shape)
{
    const struct merged *database = search->renames->database;
    char **error = &search->renames->error;
    struct entries found;
    if (*error || !merged_find(database, key, &found, error) ||
        (by_shape && found.count > shape_limit))
        return;
    for (uint64_t i = 0; i < found.count && !*error; i++) {
        struct record record;
        if (merged_fetch(database, found.first + i, &record, error))
            consider(search, &record, by_shape);
    }
}

static struct search start_search(struct renames *renames, const struct record *function,
                                  struct finding *finding)
{
    *finding = (struct finding){.verdict = VERDICT_UNKNOWN};
    return (struct search){.renames = renames,
                           .function = function,
                           .graph_hash = graph_hash(&function->graph),
                           .best = finding};
}

/* Returns whether there is a record, and notes the renames that it shows.  */
static bool conclude(struct search *search)
{
    struct record *record = &search->best->record;
    if (search->ambiguous) {
        record_free(record);
        search->best->verdict = VERDICT_UNKNOWN;
    }
    if (search->best->verdict == VERDICT_UNKNOWN)
        return false;
    source_is_unchanged(search->renames, record, &record->source, &search->function->source, true);
    for (uint32_t i = 0; i < record->n_inlinees; i++) {
        const struct inlinee *inlinee = &record->inlinees[i];
        const struct definition *now = find_definition(search->renames, inlinee->name);
        if (now)
            source_is_unchanged(search->renames, record, &inlinee->source, &now->source, true);
    }
    return true;
}

static bool lookup_by_name(struct renames *renames, const struct record *function, uint64_t name,
                           struct finding *finding)
{
    struct search search = start_search(renames, function, finding);
    if (function->unit)
        search_key(&search, key_of_local(name, function->unit), false);
    if (finding->verdict != VERDICT_EXACT)
        search_key(&search, key_of_name(name), false);
    return conclude(&search);
}

static bool lookup_by_shape(struct renames *renames, const struct record *function,
                            struct finding *finding)
{
    struct search search = start_search(renames, function, finding);
    search_key(&search, key_of_shape(function->source.shape), true);
    return conclude(&search);
}

/* Follows renames down the call graph until no more turn up.  */
static void lookup_by_former_names(struct renames *renames, const struct record *functions,
                                   size_t n_functions, struct finding *findings, bool *tried)
{
    for (bool progress = true; progress;) {
        progress = false;
        /* Backwards, as callers usually come after their callees.  */
        for (size_t i = n_functions; i-- > 0;) {
            if (findings[i].verdict != VERDICT_UNKNOWN || tried[i])
                continue;
            const struct definition *self = find_definition(renames, name_hash(functions[i].name));
            tried[i] = self && self->former_name;
            if (tried[i])
                progress |= lookup_by_name(renames, &functions[i], self->former_name, &findings[i]);
        }
    }
}

/* The source's hash leaves out a constant that is passed to a callee or stored.  But if one has
   changed, and so has a constant in a test, and no inlined callee explains that, it was a bound. */
static bool passed_constant_decides(struct renames *renames, const struct record *function,
                                    const struct record *record)
{
    const struct graph *old = &record->graph, *current = &function->graph;
    if (record->passed == function->passed || old->n_blocks != current->n_blocks)
        return false;
    for (uint32_t i = 0; i < record->n_inlinees; i++)
        if (lookup_edited_inlinee(renames, record, &record->inlinees[i]))
            return false;
    for (uint32_t b = GRAPH_FIRST_BLOCK; b < old->n_blocks; b++)
        if (old->blocks[b].test != current->blocks[b].test &&
            old->blocks[b].test_shape == current->blocks[b].test_shape)
            return true;
    return false;
}

/* A record of version 1 does not say.  */
static bool refers_to_others(const struct record *function, const struct record *record)
{
    struct referents old = record->referents, now = function->referents;
    return old.names && old.names != now.names && old.places != now.places;
}

/* A unit's digest changes with its public names.  No two units of a program have one of those in
   common, so one that had a name of this unit's was this unit.  */
static bool is_of_other_release(const struct renames *renames, const struct record *function,
                                const struct record *found, const struct record *record)
{
    return record->unit != found->unit && record->checksum == found->checksum &&
           strcmp(record->name, found->name) == 0 && strcmp(record->file, function->file) == 0 &&
           find_definition(renames, record->anchor) &&
           agreement(&record->sketch, &function->sketch) >= related_agreement;
}

/* The counts of a global function are summed over releases, so a local one's must be too.  */
static void add_other_releases(struct renames *renames, const struct record *function,
                               struct finding *finding)
{
    struct record *sum = &finding->record;
    uint64_t unit = sum->unit;
    struct entries found = find_namesakes(renames, name_hash(sum->name));
    if (found.count == 1 || found.count > shape_limit)
        return;
    struct record record;
    for (uint64_t i = 0; i < found.count &&
                         merged_fetch(renames->database, found.first + i, &record, &renames->error);
         i++) {
        if (!is_of_other_release(renames, function, sum, &record)) {
            record_free(&record);
            continue;
        }
        finding->other_units =
            XRESIZEVEC(uint64_t, finding->other_units, finding->n_other_units + 1);
        finding->other_units[finding->n_other_units++] = record.unit;
        record.unit = unit;
        if (record_compare(sum, &record) == 0)
            record_absorb(sum, &record);
        else
            record_free(&record);
    }
}

void lookup_functions(struct renames *renames, const struct record *functions, size_t n_functions,
                      struct finding *findings)
{
    bool *tried = XCNEWVEC(bool, n_functions);
    for (size_t i = 0; i < n_functions; i++)
        lookup_by_name(renames, &functions[i], name_hash(functions[i].name), &findings[i]);
    lookup_by_former_names(renames, functions, n_functions, findings, tried);
    for (size_t i = 0; i < n_functions; i++)
        if (findings[i].verdict == VERDICT_UNKNOWN)
            lookup_by_shape(renames, &functions[i], &findings[i]);
    lookup_by_former_names(renames, functions, n_functions, findings, tried);
    free(tried);
    for (size_t i = 0; i < n_functions; i++)
        if (findings[i].verdict != VERDICT_UNKNOWN && findings[i].record.unit)
            add_other_releases(renames, &functions[i], &findings[i]);
    for (size_t i = 0; i < n_functions; i++)
        if ((findings[i].verdict == VERDICT_INLINED &&
             passed_constant_decides(renames, &functions[i], &findings[i].record)) ||
            (findings[i].verdict == VERDICT_EXACT &&
             refers_to_others(&functions[i], &findings[i].record)))
            findings[i].verdict = VERDICT_STALE;
}

struct definition *lookup_edited_inlinee(struct renames *renames, const struct record *record,
                                         const struct inlinee *inlinee)
{
    struct definition *now = find_definition(renames, inlinee->name);
    for (size_t i = 0; !now && i < renames->n_definitions; i++)
        if (renames->definitions[i].former_name == inlinee->name)
            now = &renames->definitions[i];
    return now && !source_is_unchanged(renames, record, &inlinee->source, &now->source, false)
               ? now
               : NULL;
}
