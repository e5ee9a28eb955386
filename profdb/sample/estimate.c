/* From the tallies of machine blocks to the counts of records.

   A machine block ran as often as branch stacks passed through it; or, without those, as often as
   its instructions go into the time that it took.  A block ran as often as the machine blocks that
   count for it, in all: one for each copy that inlining, unrolling or duplication made.  fit.c then
   finds the flow.  Counts are scaled to executions, so that they can be summed with exact ones.  */
#include "profdb/base/compare.h"
#include "profdb/graph/graph.h"
#include "profdb/infer/fit.h"
#include "profdb/profile/profile.h"
#include "profdb/profile/record.h"
#include "profdb/sample/module.h"
#include "profdb/sample/table-format.h"
#include "profdb/sample/table.h"
#include "profdb/sample/targets.h"

#include <libiberty.h>
#include <math.h>
#include <stdlib.h>

/* Relative variances: of the time that an instruction takes, and of a count from branch stacks.  */
static const double timer_bias = 1, stack_bias = 0.01;
/* An instruction that waits, for memory or after a misprediction, draws samples out of all
   proportion to its executions.  Its samples count up to this many times those of the machine
   block's others.  */
static const double greatest_stall = 1.5;
/* And this share of the excess counts too, as a tight loop may have all of its samples in one.  */
static const double stall_credit = 0.03;
/* A stack may go round one loop several times, so this many passes make one independent sample.  */
static const double passes_per_sample = 2;
/* A copy of a block is believed as far as it is busy.  One with no samples still has this share of
   its function's busiest count, and never less than the least, so that its exposure is known.  */
static const double idle_belief = 1e-3, least_belief = 1e-6;

/* A machine block that counts for a block, in one copy of its function.  */
struct pseudo_probe {
    uint32_t record, copy, block, machine_block;
    uint32_t
        n_sharing; /* The pseudo-probes of the machine block, which all have the same samples.  */
    bool is_incomplete; /* Some executions of the block are counted nowhere.  */
};

struct estimator {
    const struct module *module;
    double executions_per_pass; /* For each unit of weight.  */
    double sample_weight;       /* The mean.  */
};

static int by_block(const void *left, const void *right)
{
    const struct pseudo_probe *a = left, *b = right;
    return a->record != b->record ? ORDER(a->record, b->record)
           : a->copy != b->copy   ? ORDER(a->copy, b->copy)
                                  : ORDER(a->block, b->block);
}

static int by_place(const void *left, const void *right)
{
    const struct pseudo_probe *a = left, *b = right;
    int order = by_block(a, b);
    return order ? order : ORDER(a->machine_block, b->machine_block);
}

/* A pass may delete a pseudo-probe with the instructions round it.  If that was a function's first,
 * its entry counts instead.  PROBES are sorted, and have room after END.  */
static struct pseudo_probe *add_lost_probes(const struct table *table, struct pseudo_probe *probes,
                                            struct pseudo_probe *end)
{
    size_t n_kept = (size_t)(end - probes);
    for (uint32_t s = 0; s < table->n_machine_blocks; s++) {
        const struct machine_block *machine_block = &table->machine_blocks[s];
        const struct range *first = &table->ranges[machine_block->first_range];
        const struct scope *scope = &table->scopes[first->scope];
        struct pseudo_probe lost = {scope->record, scope->owner, first->block, s, 1, false};
        bool has_probe = false;
        for (uint32_t i = 0; i < machine_block->n_ranges; i++)
            has_probe |= first[i].flags & RANGE_COUNTS;
        if (!has_probe && machine_block->is_first && first->block == GRAPH_FIRST_BLOCK &&
            scope->owner == machine_block->function &&
            !bsearch(&lost, probes, n_kept, sizeof lost, by_block))
            *end++ = lost;
    }
    return end;
}

/* Ends with one that is of no record.  */
static struct pseudo_probe *list_pseudo_probes(const struct table *table)
{
    struct pseudo_probe *probes = XNEWVEC(struct pseudo_probe, table->n_ranges + 1), *end = probes;
    for (uint32_t s = 0; s < table->n_machine_blocks; s++) {
        struct pseudo_probe *first = end;
        const struct range *ranges = &table->ranges[table->machine_blocks[s].first_range];
        for (uint32_t i = 0; i < table->machine_blocks[s].n_ranges; i++) {
            const struct scope *scope = &table->scopes[ranges[i].scope];
            if (ranges[i].flags & RANGE_COUNTS && ranges[i].block != GRAPH_NONE)
                *end++ = (struct pseudo_probe){scope->record, scope->owner, ranges[i].block, s, 0,
                                               false};
            if (ranges[i].size || ranges[i].flags)
                continue;
            for (struct pseudo_probe *probe = first; probe < end; probe++)
                probe->is_incomplete |=
                    probe->copy == scope->owner && probe->block == ranges[i].block;
        }
        for (struct pseudo_probe *probe = first; probe < end; probe++)
            probe->n_sharing = (uint32_t)(end - first);
    }
    qsort(probes, (size_t)(end - probes), sizeof *probes, by_place);
    end = add_lost_probes(table, probes, end);
    qsort(probes, (size_t)(end - probes), sizeof *probes, by_place);
    *end = (struct pseudo_probe){.record = GRAPH_NONE};
    return probes;
}

static struct observation observe(const struct estimator *estimator,
                                  const struct pseudo_probe *probe)
{
    const struct module *module = estimator->module;
    const struct tally *tally = &module->tallies[probe->machine_block];
    double size = instructions_of(&module->binary.table.machine_blocks[probe->machine_block]);
    double pass = estimator->executions_per_pass, sharing = sqrt(probe->n_sharing);
    if (pass > 0)
        return (struct observation){
            tally->passes * pass,
            1 / (pass * estimator->sample_weight * passes_per_sample * sharing),
            stack_bias * sharing, 0};
    return (struct observation){tally->time / size, size / (estimator->sample_weight * sharing),
                                timer_bias * sharing / sqrt(size), 0};
}

/* The copies of a block, summed.  */
struct sum {
    double count, belief, dispersion, bias, copies_seen, copies_incomplete;
};

/* Returns the end of the pseudo-probes of this copy of the function.  */
static const struct pseudo_probe *add_copy(const struct estimator *estimator,
                                           const struct pseudo_probe *first, struct sum *sums,
                                           double *all_copies)
{
    const struct pseudo_probe *end = first;
    double busiest = 0;
    for (; end->record == first->record && end->copy == first->copy; end++)
        busiest = fmax(busiest, observe(estimator, end).count);
    *all_copies += busiest;
    for (const struct pseudo_probe *probe = first; probe < end; probe++) {
        struct observation one = observe(estimator, probe);
        struct sum *sum = &sums[probe->block];
        double belief = one.count + idle_belief * busiest + least_belief;
        sum->count += one.count;
        sum->belief += belief;
        sum->dispersion += belief / one.exposure;
        sum->bias += belief * belief * one.bias;
        if (probe == first || probe->block != probe[-1].block) {
            sum->copies_seen += busiest;
            sum->copies_incomplete += probe->is_incomplete ? busiest : 0;
        }
    }
    return end;
}

static const struct pseudo_probe *observe_blocks(const struct estimator *estimator,
                                                 const struct pseudo_probe *probe, uint32_t record,
                                                 struct observation *observations,
                                                 uint32_t n_blocks)
{
    struct sum *sums = XCNEWVEC(struct sum, n_blocks);
    double all_copies = 0;
    while (probe->record == record)
        probe = add_copy(estimator, probe, sums, &all_copies);
    for (uint32_t b = 0; b < n_blocks; b++) {
        const struct sum *sum = &sums[b];
        if (sum->copies_seen > 0)
            observations[b] = (struct observation){
                sum->count, sum->belief / sum->dispersion, sum->bias / (sum->belief * sum->belief),
                fmax(1 - (sum->copies_seen - sum->copies_incomplete) / all_copies, 0)};
    }
    free(sums);
    return probe;
}

/* So that the passes add up to as many instructions as the samples stand for.  */
static double find_executions_per_pass(const struct module *module)
{
    const struct table *table = &module->binary.table;
    double instructions = 0;
    for (uint32_t s = 0; module_has_passes(module) && s < table->n_machine_blocks; s++)
        instructions += module->tallies[s].passes * instructions_of(&table->machine_blocks[s]);
    return instructions > 0 ? module->weight / instructions : 0;
}

static void credit_samples(struct module *module)
{
    struct table *table = &module->binary.table;
    for (uint32_t s = 0; s < table->n_machine_blocks; s++)
        if (module->tallies[s].samples)
            table->records[table_record_of(table, &table->machine_blocks[s])].samples +=
                module->tallies[s].samples;
}

static double add_capped(double others, double samples)
{
    return others + fmin(samples, greatest_stall * (others + 1) + stall_credit * samples);
}

/* Caps the two addresses of MACHINE_BLOCK that have the most samples.  */
static void discount_stalls(const struct module *module, const struct machine_block *machine_block,
                            struct tally *tally)
{
    double most = 0, second = 0, all = (double)tally->samples;
    for (uint64_t address = machine_block->start; address < machine_block->end; address++) {
        double samples = *module_samples_at(module, address);
        second = fmax(second, fmin(most, samples));
        most = fmax(most, samples);
    }
    tally->time *= add_capped(add_capped(fmax(all - most - second, 0), second), most) / all;
}

static bool has_passes(const struct module *module, const struct pseudo_probe *probe,
                       uint32_t record)
{
    while (probe->record == record && !(module->tallies[probe->machine_block].passes > 0))
        probe++;
    return probe->record == record;
}

void module_estimate(struct module *module, struct profile *profile)
{
    struct table *table = &module->binary.table;
    struct estimator estimator = {module, find_executions_per_pass(module),
                                  module->weight / (double)module->samples};
    credit_samples(module);
    for (uint32_t s = 0; s < table->n_machine_blocks; s++)
        if (module->tallies[s].samples)
            discount_stalls(module, &table->machine_blocks[s], &module->tallies[s]);

    if (module->binary.is_library)
        mark_as_one_library(table->records, table->n_records);
    struct pseudo_probe *probes = list_pseudo_probes(table);
    for (const struct pseudo_probe *probe = probes; probe->record != GRAPH_NONE; probe++)
        if (probe->block == GRAPH_FIRST_BLOCK && module->tallies[probe->machine_block].passes > 0)
            add_inlined_target(table, probe->copy, module->tallies[probe->machine_block].passes);
    const struct pseudo_probe *next = probes;
    for (uint32_t r = 0; r < table->n_records; r++) {
        struct record *record = &table->records[r];
        struct observation *observations = XCNEWVEC(struct observation, record->graph.n_blocks);
        /* What only the samples met is rare, but is there.  */
        struct estimator own = estimator;
        own.executions_per_pass = has_passes(module, next, r) ? own.executions_per_pass : 0;
        next = observe_blocks(&own, next, r, observations, record->graph.n_blocks);
        fit_flow(&record->graph, observations);
        free(observations);
        scale_targets(record, estimator.executions_per_pass);
        record->flags = RECORD_ESTIMATED | (own.executions_per_pass > 0 ? RECORD_FOLLOWED : 0);
        profile_add(profile, record);
    }
    free(probes);
}
