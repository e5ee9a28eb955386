#include "testsuite/unit/support/random-record.h"

#include <libiberty.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_CODE_BLOCKS = 12,
    MAX_CALLEES = 3,
    MAX_INLINEES = 2,
    MAX_SITES = 3
};

static struct source random_source(struct rng *rng)
{
    struct source source = {.shape = rng_next(rng)};
    source.n_callees = rng_below(rng, MAX_CALLEES + 1);
    source.callees = XNEWVEC(uint64_t, source.n_callees);
    for (uint32_t i = 0; i < source.n_callees; i++)
        source.callees[i] = rng_next(rng);
    return source;
}

struct record random_record(uint64_t body, const char *name, uint64_t unit)
{
    struct rng rng = {body};
    struct record record = {.name = xstrdup(name), .unit = unit, .file = xstrdup("a.c")};

    record.source = random_source(&rng);
    random_graph(&record.graph, &rng, GRAPH_FIRST_BLOCK + 1 + rng_below(&rng, MAX_CODE_BLOCKS));
    record.n_inlinees = rng_below(&rng, MAX_INLINEES + 1);
    record.inlinees = XCNEWVEC(struct inlinee, record.n_inlinees);
    for (uint32_t i = 0; i < record.n_inlinees; i++) {
        record.inlinees[i].name = (uint64_t)i << 60 | rng_next(&rng) >> 4;
        record.inlinees[i].source = random_source(&rng);
        record.inlinees[i].blocks = XNEWVEC(uint32_t, record.graph.n_blocks);
    }
    record.checksum = record_checksum(&record);
    return record;
}

/* Mostly 0, so that records' metadata often ties in its first fields and the later ones decide.  */
static uint32_t seldom(struct rng *rng)
{
    return rng_one_in(rng, 6) ? (uint32_t)rng_next(rng) >> rng_below(rng, 32) : 0;
}

/* Few keys and values, so that merging often meets the same ones.  */
static void random_sites(struct record *record, struct rng *rng)
{
    sites_free(&record->sites);
    record->sites.items = XCNEWVEC(struct value_site, MAX_SITES);
    for (uint64_t key = 0; key < MAX_SITES; key++) {
        if (rng_one_in(rng, 2))
            continue;
        struct value_site *site = &record->sites.items[record->sites.count++];
        site->key = key << 60;
        site->kind = key % N_VALUE_KINDS;
        site->type = seldom(rng) % N_VALUE_TYPES;
        site->block = seldom(rng) % record->graph.n_blocks;
        if (site->kind == VALUE_ARGUMENT) {
            site->name = xstrdup(rng_one_in(rng, 3) ? "width" : "n");
            site->uses = XNEW(struct value_use);
            site->uses[0] = (struct value_use){GRAPH_FIRST_BLOCK, seldom(rng) % N_ROLES};
            site->n_uses = rng_below(rng, 2);
        }
        for (unsigned i = rng_below(rng, 4); i > 0; i--) {
            uint64_t count = 1 + rng_below(rng, 1000);
            site_add_value(site, (struct value_count){(uint64_t)rng_below(rng, 6) - 2, count,
                                                      rng_one_in(rng, 4)});
            site->total += count + rng_below(rng, 9);
        }
    }
}

static void random_code(struct record *record, struct rng *rng)
{
    record->passed = seldom(rng);
    record->traits = seldom(rng) % 4;
    record->graph.blocks[GRAPH_FIRST_BLOCK].size = seldom(rng);
    record->calls = XRESIZEVEC(struct call, record->calls, 1);
    record->calls[0] = (struct call){GRAPH_FIRST_BLOCK, seldom(rng)};
    record->n_calls = rng_one_in(rng, 3);
}

void random_metadata(struct record *record, struct rng *rng)
{
    free(record->file);
    record->file = xstrdup(rng_one_in(rng, 6) ? "src/a b.c" : "a.c");
    random_sites(record, rng);
    random_code(record, rng);
    record->line = seldom(rng);
    record->n_counters = seldom(rng);
    record->sketch.bytes[rng_below(rng, SKETCH_SIZE)] = (uint8_t)seldom(rng);
    for (uint32_t b = GRAPH_FIRST_BLOCK; b < record->graph.n_blocks; b++)
        record->graph.blocks[b].line = rng_one_in(rng, 3) ? seldom(rng) : 0;
    for (uint32_t i = 0; i < record->n_inlinees; i++) {
        struct inlinee *inlinee = &record->inlinees[i];
        inlinee->n_blocks = 0;
        for (uint32_t b = GRAPH_FIRST_BLOCK; b < record->graph.n_blocks; b++)
            if (rng_one_in(rng, 3))
                inlinee->blocks[inlinee->n_blocks++] = b;
    }
}

void random_profile(struct profile *profile, struct rng *rng, unsigned n_records)
{
    static const char *const names[] = {"main", "step", "step2", "_Z4leafi"};

    profile->training.runs += 1 + rng_below(rng, 9);
    profile->training.library_loads += rng_below(rng, 9);
    profile->training.unfinished += rng_below(rng, 9);
    profile->training.shortfalls += rng_below(rng, 9);
    for (unsigned i = 0; i < n_records; i++) {
        uint32_t function = rng_below(rng, ARRAY_SIZE(names));
        uint64_t body = function + rng_below(rng, 2);
        struct record record = random_record(body, names[function], rng_below(rng, 2));
        random_metadata(&record, rng);
        random_walks(&record.graph, rng, rng_below(rng, 5), 0);
        /* Large enough that some sums saturate.  */
        if (rng_one_in(rng, 5))
            record_scale(&record, UINT64_MAX / 5);
        record.flags = rng_one_in(rng, 8) ? RECORD_REPAIRED : 0;
        profile_add(profile, &record);
    }
}

struct writer finish_profile(struct profile *profile)
{
    struct writer bytes = {0};
    merged_encode(&bytes, profile, 0);
    profile_free(profile);
    return bytes;
}

static bool same_source(const struct source *a, const struct source *b)
{
    return a->shape == b->shape && a->n_callees == b->n_callees &&
           memcmp(a->callees, b->callees, a->n_callees * sizeof *a->callees) == 0;
}

static bool same_inlinee(const struct inlinee *a, const struct inlinee *b)
{
    return a->name == b->name && same_source(&a->source, &b->source) &&
           a->n_blocks == b->n_blocks &&
           memcmp(a->blocks, b->blocks, a->n_blocks * sizeof *a->blocks) == 0;
}

static bool same_graph(const struct graph *a, const struct graph *b)
{
    bool same = a->n_blocks == b->n_blocks && a->n_arcs == b->n_arcs && same_counts(a, b);
    for (uint32_t i = 0; same && i < a->n_blocks; i++) {
        const struct block *x = &a->blocks[i], *y = &b->blocks[i];
        same = x->content == y->content && x->calls == y->calls && x->test == y->test &&
               x->test_shape == y->test_shape && x->line == y->line && x->size == y->size;
    }
    for (uint32_t i = 0; same && i < a->n_arcs; i++) {
        const struct arc *x = &a->arcs[i], *y = &b->arcs[i];
        same = x->from == y->from && x->to == y->to && x->label == y->label;
    }
    return same;
}

static bool same_site(const struct value_site *a, const struct value_site *b)
{
    bool same = a->key == b->key && a->kind == b->kind && a->type == b->type &&
                a->block == b->block && (!a->name || strcmp(a->name, b->name) == 0) &&
                a->n_uses == b->n_uses && a->total == b->total && a->n_values == b->n_values;
    for (uint32_t i = 0; same && i < a->n_uses; i++)
        same = a->uses[i].block == b->uses[i].block && a->uses[i].role == b->uses[i].role;
    for (uint32_t i = 0; same && i < a->n_values; i++)
        same = a->values[i].value == b->values[i].value &&
               a->values[i].count == b->values[i].count &&
               a->values[i].is_constant == b->values[i].is_constant;
    return same;
}

bool same_record(const struct record *a, const struct record *b)
{
    bool same =
        strcmp(a->name, b->name) == 0 && a->unit == b->unit && a->checksum == b->checksum &&
        same_source(&a->source, &b->source) && same_graph(&a->graph, &b->graph) &&
        a->n_inlinees == b->n_inlinees && a->flags == b->flags && strcmp(a->file, b->file) == 0 &&
        a->line == b->line && memcmp(a->sketch.bytes, b->sketch.bytes, SKETCH_SIZE) == 0 &&
        a->n_counters == b->n_counters && a->traits == b->traits && a->passed == b->passed &&
        a->n_calls == b->n_calls && a->sites.count == b->sites.count;
    for (uint32_t i = 0; same && i < a->n_calls; i++)
        same = a->calls[i].block == b->calls[i].block && a->calls[i].callee == b->calls[i].callee;
    for (uint32_t i = 0; same && i < a->sites.count; i++)
        same = same_site(&a->sites.items[i], &b->sites.items[i]);
    for (uint32_t i = 0; same && i < a->n_inlinees; i++)
        same = same_inlinee(&a->inlinees[i], &b->inlinees[i]);
    return same;
}

bool same_bytes(const struct writer *a, const struct writer *b)
{
    return a->size == b->size && memcmp(a->data, b->data, a->size) == 0;
}
