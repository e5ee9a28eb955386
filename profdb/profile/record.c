#include "profdb/profile/record.h"

#include "profdb/base/compare.h"
#include "profdb/base/hash.h"

#include <libiberty.h>
#include <stdlib.h>

uint64_t name_hash(const char *name)
{
    return hash_string(0, name);
}

uint64_t function_identity(const char *name, uint64_t unit)
{
    return unit ? hash_word(name_hash(name), unit) : name_hash(name);
}

static uint64_t hash_source(uint64_t hash, const struct source *source)
{
    hash = hash_word(hash, source->shape);
    for (uint32_t i = 0; i < source->n_callees; i++)
        hash = hash_word(hash, source->callees[i]);
    return hash;
}

uint64_t record_checksum(const struct record *record)
{
    uint64_t hash = hash_source(graph_hash(&record->graph), &record->source);
    for (uint32_t b = 0; b < record->graph.n_blocks; b++) {
        const struct block *block = &record->graph.blocks[b];
        hash = hash_word(hash, (uint64_t)block->calls << 32 | block->test_shape);
    }
    for (uint32_t i = 0; i < record->n_inlinees; i++) {
        const struct inlinee *inlinee = &record->inlinees[i];
        hash = hash_source(hash_word(hash, inlinee->name), &inlinee->source);
    }
    return hash;
}

uint64_t record_id(const struct record *record)
{
    return hash_word(hash_word(name_hash(record->name), record->unit), record->checksum);
}

uint64_t record_place(const struct record *record)
{
    return hash_string(name_hash(record->name), lbasename(record->file));
}

int record_compare(const struct record *a, const struct record *b)
{
    int order = strcmp(a->name, b->name);
    order = order ? order : ORDER(a->unit, b->unit);
    order = order ? order : ORDER(a->checksum, b->checksum);
    /* Only a collision of checksums gets further, and must not make record_absorb overrun.  */
    order = order ? order : ORDER(a->graph.n_blocks, b->graph.n_blocks);
    order = order ? order : ORDER(a->graph.n_arcs, b->graph.n_arcs);
    return order ? order : ORDER(a->n_inlinees, b->n_inlinees);
}

void record_scale(struct record *record, uint64_t factor)
{
    struct graph *graph = &record->graph;
    for (uint32_t b = 0; b < graph->n_blocks; b++)
        graph->blocks[b].count = count_multiply(graph->blocks[b].count, factor);
    for (uint32_t a = 0; a < graph->n_arcs; a++)
        graph->arcs[a].count = count_multiply(graph->arcs[a].count, factor);
    sites_scale(&record->sites, factor);
}

/* Orders two equal records by all that the checksum leaves out.  */
static int compare_metadata(const struct record *a, const struct record *b)
{
    int order = strcmp(a->file, b->file);
    order = order ? order : ORDER(a->line, b->line);
    /* Less 1, so that a record from samples, which has none, comes last.  */
    order = order ? order : ORDER(a->n_counters - 1, b->n_counters - 1);
    order = order ? order : memcmp(a->sketch.bytes, b->sketch.bytes, SKETCH_SIZE);
    order = order ? order : ORDER(b->anchor, a->anchor);
    order = order ? order : ORDER(a->passed, b->passed);
    order = order ? order : ORDER(b->text, a->text);
    order = order ? order : ORDER(a->traits, b->traits);
    order = order ? order : ORDER(a->bytes, b->bytes);
    order = order ? order : ORDER(a->n_calls, b->n_calls);
    for (uint32_t i = 0; !order && i < a->graph.n_blocks; i++) {
        const struct block *x = &a->graph.blocks[i], *y = &b->graph.blocks[i];
        order = x->line != y->line ? ORDER(x->line, y->line) : ORDER(x->size, y->size);
    }
    for (uint32_t i = 0; !order && i < a->n_calls; i++) {
        const struct call *x = &a->calls[i], *y = &b->calls[i];
        order = x->block != y->block ? ORDER(x->block, y->block) : ORDER(x->callee, y->callee);
    }
    for (uint32_t i = 0; !order && i < a->n_inlinees; i++) {
        const struct inlinee *x = &a->inlinees[i], *y = &b->inlinees[i];
        order = ORDER(x->n_blocks, y->n_blocks);
        for (uint32_t k = 0; !order && k < x->n_blocks; k++)
            order = ORDER(x->blocks[k], y->blocks[k]);
    }
    order = order ? order : ORDER(b->spans_size, a->spans_size);
    return order || !a->spans_size ? order : memcmp(a->spans, b->spans, a->spans_size);
}

void record_absorb(struct record *sum, struct record *addend)
{
    /* Counts from before and after such an edit are of neither.  */
    struct referents referents = sum->referents;
    if (referents.names != addend->referents.names)
        referents = (struct referents){0};
    else if (addend->referents.places < referents.places)
        referents = addend->referents;
    if (compare_metadata(addend, sum) < 0) {
        struct record least = *addend;
        *addend = *sum;
        *sum = least;
    }
    struct graph *to = &sum->graph;
    for (uint32_t b = 0; b < to->n_blocks; b++)
        to->blocks[b].count = count_add(to->blocks[b].count, addend->graph.blocks[b].count);
    for (uint32_t a = 0; a < to->n_arcs; a++)
        to->arcs[a].count = count_add(to->arcs[a].count, addend->graph.arcs[a].count);
    sites_absorb(&sum->sites, &addend->sites);
    sum->referents = referents;
    sum->flags |= addend->flags;
    sum->libraries |= addend->libraries;
    sum->samples = count_add(sum->samples, addend->samples);
    record_free(addend);
}

/* The bit comes from the least hash of a name, which few edits of the library change.  */
void mark_as_one_library(struct record *records, size_t count)
{
    uint64_t least = UINT64_MAX;
    for (size_t i = 0; i < count; i++) {
        uint64_t hash = name_hash(records[i].name);
        least = hash < least ? hash : least;
    }
    for (size_t i = 0; i < count; i++)
        records[i].libraries = UINT64_C(1) << least % 64;
}

void record_free(struct record *record)
{
    for (uint32_t i = 0; i < record->n_inlinees; i++) {
        free(record->inlinees[i].source.callees);
        free(record->inlinees[i].blocks);
    }
    free(record->inlinees);
    free(record->source.callees);
    free(record->calls);
    free(record->spans);
    sites_free(&record->sites);
    free(record->name);
    free(record->file);
    graph_free(&record->graph);
    *record = (struct record){0};
}

void source_copy(struct source *copy, const struct source *source)
{
    *copy = *source;
    copy->callees = XNEWVEC(uint64_t, source->n_callees);
    for (uint32_t i = 0; i < source->n_callees; i++)
        copy->callees[i] = source->callees[i];
}

void sketch_add(struct sketch *sketch, uint64_t minima[SKETCH_SIZE], uint64_t name)
{
    for (unsigned i = 0; i < SKETCH_SIZE; i++) {
        uint64_t hash = hash_word(name, i);
        if (hash < minima[i]) {
            minima[i] = hash;
            sketch->bytes[i] = (uint8_t)hash;
        }
    }
}

unsigned sketch_agreement(const struct sketch *a, const struct sketch *b)
{
    unsigned agreement = 0;
    for (unsigned i = 0; i < SKETCH_SIZE; i++)
        agreement += a->bytes[i] == b->bytes[i];
    return agreement;
}

bool sketch_is_empty(const struct sketch *sketch)
{
    static const struct sketch empty;
    return sketch_agreement(sketch, &empty) == SKETCH_SIZE;
}
