#include "profdb/profile/profile.h"

#include "profdb/base/compare.h"
#include "profdb/graph/graph.h"

#include <hashtab.h>
#include <libiberty.h>
#include <stdlib.h>

/* The cold functions are the lightest that together hold at most one part in this many of the
   weight.  The threshold is stored, so it is found in integers: every host must agree on it.  */
static const uint64_t cold_parts = 100;
/* A profile is flat if it weighs more than this many times its lightest hot function.  */
static const uint64_t flat_parts = 2000;

static hashval_t hash_record(const void *record)
{
    return (hashval_t)record_id(record);
}

static int by_identity(const void *a, const void *b)
{
    return record_compare(a, b);
}

static int same_identity(const void *a, const void *b)
{
    return record_compare(a, b) == 0;
}

static void forget_positions(struct profile *profile)
{
    if (profile->positions)
        htab_delete(profile->positions);
    profile->positions = NULL;
}

static void add_record(struct profile *profile, struct record *record)
{
    if (profile->n_records == profile->capacity) {
        profile->capacity = 2 * profile->capacity + 64;
        profile->records = XRESIZEVEC(struct record, profile->records, profile->capacity);
        forget_positions(profile);
    }
    if (!profile->positions) {
        profile->positions =
            htab_create_alloc(2 * profile->capacity, hash_record, same_identity, 0, xcalloc, free);
        for (size_t i = 0; i < profile->n_records; i++)
            *htab_find_slot(profile->positions, &profile->records[i], INSERT) =
                &profile->records[i];
    }

    void **slot = htab_find_slot(profile->positions, record, INSERT);
    if (*slot) {
        record_absorb(*slot, record);
    } else {
        *slot = &profile->records[profile->n_records];
        profile->records[profile->n_records++] = *record;
        *record = (struct record){0};
    }
}

void profile_add(struct profile *profile, struct record *record)
{
    if (record_is_late(record) && !profile->late)
        profile->late = XCNEW(struct profile);
    add_record(record_is_late(record) ? profile->late : profile, record);
}

void training_add(struct training *sum, const struct training *addend)
{
    sum->runs = count_add(sum->runs, addend->runs);
    sum->library_loads = count_add(sum->library_loads, addend->library_loads);
    sum->unfinished = count_add(sum->unfinished, addend->unfinished);
    sum->shortfalls = count_add(sum->shortfalls, addend->shortfalls);
    sum->refining_runs = count_add(sum->refining_runs, addend->refining_runs);
}

void profile_absorb(struct profile *profile, struct profile *addend, uint64_t weight)
{
    training_add(&profile->training, &addend->training);
    for (struct profile *part = addend; part; part = part->late)
        for (size_t i = 0; i < part->n_records; i++) {
            record_scale(&part->records[i], weight);
            profile_add(profile, &part->records[i]);
        }
    profile_free(addend);
}

void profile_sort(struct profile *profile)
{
    for (struct profile *part = profile; part; part = part->late) {
        forget_positions(part);
        if (part->n_records)
            qsort(part->records, part->n_records, sizeof *part->records, by_identity);
    }
}

uint64_t lightest_hot_weight(uint64_t *weights, size_t count)
{
    uint64_t total = 0;
    for (size_t i = 0; i < count; i++)
        total = count_add(total, weights[i]);
    qsort(weights, count, sizeof *weights, by_first_word);
    size_t n_cold = 0;
    uint64_t allowance = total / cold_parts;
    while (n_cold < count && weights[n_cold] <= allowance)
        allowance -= weights[n_cold++];
    return n_cold < count ? weights[n_cold] : 0;
}

struct summary profile_summary(const struct profile *profile)
{
    struct summary summary = {0};
    uint64_t *weights = XNEWVEC(uint64_t, profile->n_records);
    for (size_t i = 0; i < profile->n_records; i++) {
        const struct graph *graph = &profile->records[i].graph;
        weights[i] = graph_weight(graph);
        summary.weight = count_add(summary.weight, weights[i]);
        for (uint32_t b = 0; b < graph->n_blocks; b++)
            if (graph->blocks[b].count > summary.max_count)
                summary.max_count = graph->blocks[b].count;
    }
    summary.hot_weight = lightest_hot_weight(weights, profile->n_records);
    free(weights);
    for (size_t i = 0; profile->late && i < profile->late->n_records; i++)
        summary.late_weight =
            count_add(summary.late_weight, graph_weight(&profile->late->records[i].graph));
    return summary;
}

/* Where thousands of functions share the time, no one change is a notable part of the whole.  */
uint64_t summary_effective_weight(const struct summary *summary)
{
    return summary->hot_weight < summary->weight / flat_parts ? summary->hot_weight * flat_parts
                                                              : summary->weight;
}

void profile_free(struct profile *profile)
{
    for (struct profile *part = profile; part; part = part->late) {
        forget_positions(part);
        for (size_t i = 0; i < part->n_records; i++)
            record_free(&part->records[i]);
        free(part->records);
    }
    free(profile->late);
    *profile = (struct profile){0};
}
