/* From the tallies of stretches to the counts of records.

   A stretch ran as often as branch stacks passed through it; or, without those, as often as its
   instructions go into the time that it took.  A block ran as often as the stretches that count for
   it, in all: one for each copy that inlining, unrolling or duplication made.  fit.c then finds the
   flow.  Counts are scaled to executions, so that they can be summed with exact ones.  */
#include "profdb/sample/module.h"

#include "profdb/graph/compare.h"
#include "profdb/graph/fit.h"

#include <libiberty.h>
#include <math.h>
#include <stdlib.h>

/* Relative variances: of the time that an instruction takes, and of a count from branch stacks.  */
static const double timer_bias = 1, stack_bias = 0.01;
/* The mean size of an instruction.  The branch that ends a stretch takes the time of one more.  */
static const double bytes_per_instruction = 4;
/* An instruction that waits, for memory or after a misprediction, draws samples out of all
   proportion to its executions.  Its samples count up to this many times those of the stretch's
   others.  */
static const double greatest_stall = 1.5;
/* And this share of the excess counts too, as a tight loop may have all of its samples in one.  */
static const double stall_credit = 0.03;
/* A stack may go round one loop several times, so this many passes make one independent sample.  */
static const double passes_per_sample = 2;
/* A copy of a block is believed as far as it is busy.  One with no samples still has this share of
   its function's busiest count, and never less than the least, so that its exposure is known.  */
static const double idle_belief = 1e-3, least_belief = 1e-6;

/* A stretch that counts for a block, in one copy of its function.  */
struct witness {
    uint32_t record, copy, block, stretch;
    uint32_t n_sharing; /* The witnesses of the stretch, which all have the same samples.  */
};

struct estimator {
    const struct module *module;
    double executions_per_pass; /* For each unit of weight.  */
    double sample_weight;       /* The mean.  */
};

static int by_place(const void *left, const void *right)
{
    const struct witness *a = left, *b = right;
    return a->record != b->record ? ORDER(a->record, b->record)
           : a->copy != b->copy   ? ORDER(a->copy, b->copy)
           : a->block != b->block ? ORDER(a->block, b->block)
                                  : ORDER(a->stretch, b->stretch);
}

/* Ends with one that is of no record.  */
static struct witness *list_witnesses(const struct table *table)
{
    struct witness *witnesses = XNEWVEC(struct witness, table->n_ranges + 1), *end = witnesses;
    for (uint32_t s = 0; s < table->n_stretches; s++) {
        struct witness *first = end;
        const struct range *ranges = &table->ranges[table->stretches[s].first_range];
        for (uint32_t i = 0; i < table->stretches[s].n_ranges; i++) {
            const struct scope *scope = &table->scopes[ranges[i].scope];
            if (ranges[i].flags & RANGE_COUNTS && ranges[i].block != GRAPH_NONE)
                *end++ = (struct witness){scope->record, scope->owner, ranges[i].block, s, 0};
        }
        for (struct witness *witness = first; witness < end; witness++)
            witness->n_sharing = (uint32_t)(end - first);
    }
    qsort(witnesses, (size_t)(end - witnesses), sizeof *witnesses, by_place);
    *end = (struct witness){.record = GRAPH_NONE};
    return witnesses;
}

static double instructions_of(const struct stretch *stretch)
{
    return (double)(stretch->end - stretch->start) / bytes_per_instruction + 1;
}

static struct sighting sight(const struct estimator *estimator, const struct witness *witness)
{
    const struct module *module = estimator->module;
    const struct tally *tally = &module->tallies[witness->stretch];
    double size = instructions_of(&module->binary.table.stretches[witness->stretch]);
    double pass = estimator->executions_per_pass, sharing = sqrt(witness->n_sharing);
    if (pass > 0)
        return (struct sighting){
            tally->passes * pass,
            1 / (pass * estimator->sample_weight * passes_per_sample * sharing),
            stack_bias * sharing, 0};
    return (struct sighting){tally->time / size, size / (estimator->sample_weight * sharing),
                             timer_bias * sharing / sqrt(size), 0};
}

/* The copies of a block, summed.  */
struct sum {
    double count, belief, dispersion, bias, copies_seen;
};

/* Returns the end of the witnesses of this copy of the function.  */
static const struct witness *add_copy(const struct estimator *estimator,
                                      const struct witness *first, struct sum *sums,
                                      double *all_copies)
{
    const struct witness *end = first;
    double busiest = 0;
    for (; end->record == first->record && end->copy == first->copy; end++)
        busiest = fmax(busiest, sight(estimator, end).count);
    *all_copies += busiest;
    for (const struct witness *witness = first; witness < end; witness++) {
        struct sighting one = sight(estimator, witness);
        struct sum *sum = &sums[witness->block];
        double belief = one.count + idle_belief * busiest + least_belief;
        sum->count += one.count;
        sum->belief += belief;
        sum->dispersion += belief / one.exposure;
        sum->bias += belief * belief * one.bias;
        if (witness == first || witness->block != witness[-1].block)
            sum->copies_seen += busiest;
    }
    return end;
}

static const struct witness *sight_blocks(const struct estimator *estimator,
                                          const struct witness *witness, uint32_t record,
                                          struct sighting *sightings, uint32_t n_blocks)
{
    struct sum *sums = XCNEWVEC(struct sum, n_blocks);
    double all_copies = 0;
    while (witness->record == record)
        witness = add_copy(estimator, witness, sums, &all_copies);
    for (uint32_t b = 0; b < n_blocks; b++) {
        const struct sum *sum = &sums[b];
        if (sum->copies_seen > 0)
            sightings[b] = (struct sighting){sum->count, sum->belief / sum->dispersion,
                                             sum->bias / (sum->belief * sum->belief),
                                             fmax(1 - sum->copies_seen / all_copies, 0)};
    }
    free(sums);
    return witness;
}

static void scale_targets(struct record *record, double executions_per_pass)
{
    for (uint32_t i = 0; i < record->sites.count; i++) {
        struct value_site *site = &record->sites.items[i];
        uint64_t sum = 0, executions = record->graph.blocks[site->block].count;
        for (uint32_t v = 0; v < site->n_values; v++) {
            site->values[v].count =
                (uint64_t)fmin((double)site->values[v].count * executions_per_pass, 0x1p62);
            sum = count_add(sum, site->values[v].count);
        }
        site->n_values = sum ? site->n_values : 0;
        site->total = sum && executions > sum ? executions : sum;
    }
}

/* So that the passes add up to as many instructions as the samples stand for.  */
static double find_executions_per_pass(const struct module *module)
{
    const struct table *table = &module->binary.table;
    double instructions = 0;
    for (uint32_t s = 0; module_has_stacks(module) && s < table->n_stretches; s++)
        instructions += module->tallies[s].passes * instructions_of(&table->stretches[s]);
    return instructions > 0 ? module->weight / instructions : 0;
}

static void credit_samples(struct module *module)
{
    struct table *table = &module->binary.table;
    for (uint32_t s = 0; s < table->n_stretches; s++)
        if (module->tallies[s].samples)
            table->records[table_record_of(table, &table->stretches[s])].samples +=
                module->tallies[s].samples;
}

static double add_capped(double others, double samples)
{
    return others + fmin(samples, greatest_stall * (others + 1) + stall_credit * samples);
}

/* Caps the two addresses of STRETCH that have the most samples.  */
static void discount_stalls(const struct module *module, const struct stretch *stretch,
                            struct tally *tally)
{
    double most = 0, second = 0, all = (double)tally->samples;
    for (uint64_t address = stretch->start; address < stretch->end; address++) {
        double samples = *module_samples_at(module, address);
        second = fmax(second, fmin(most, samples));
        most = fmax(most, samples);
    }
    tally->time *= add_capped(add_capped(fmax(all - most - second, 0), second), most) / all;
}

void module_estimate(struct module *module, struct profile *profile)
{
    struct table *table = &module->binary.table;
    struct estimator estimator = {module, find_executions_per_pass(module),
                                  module->weight / (double)module->samples};
    credit_samples(module);
    for (uint32_t s = 0; s < table->n_stretches; s++)
        if (module->tallies[s].samples)
            discount_stalls(module, &table->stretches[s], &module->tallies[s]);

    struct witness *witnesses = list_witnesses(table);
    const struct witness *next = witnesses;
    for (uint32_t r = 0; r < table->n_records; r++) {
        struct record *record = &table->records[r];
        struct sighting *sightings = XCNEWVEC(struct sighting, record->graph.n_blocks);
        next = sight_blocks(&estimator, next, r, sightings, record->graph.n_blocks);
        fit_flow(&record->graph, sightings);
        free(sightings);
        scale_targets(record, estimator.executions_per_pass);
        record->flags = RECORD_ESTIMATED;
        profile_add(profile, record);
    }
    free(witnesses);
}
