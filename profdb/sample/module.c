#include "profdb/sample/module.h"

#include "profdb/graph/graph.h"
#include "profdb/profile/record.h"
#include "profdb/sample/table.h"
#include "profdb/sample/targets.h"

#include <libiberty.h>
#include <stdlib.h>

/* Every taken branch but a return goes to the start of a machine block, and there are no more
   returns than calls.  So in the right build at least half do; in another, about a tenth.  */
static const double least_branches_to_starts = 0.4;
/* A range starts at an instruction, so the right build's sampled addresses start one about four
   times as often as a byte taken at random would.  */
static const double least_advantage = 1.8;
/* Before either of those is judged.  */
static const uint64_t enough_branches = 100;
static const double enough_starts = 15;
/* In a stack of every branch, only an interrupt breaks the run from one to the next.  */
static const double most_broken_runs = 0.15;
/* Recordings have the odd wild address.  */
static const double tolerated_share = 0.01;

/* With fewer bursts than this, or than one for so many samples, the samples tell more.  */
static const uint64_t enough_bursts = 8, samples_worth_a_burst = 100;

/* Bytes of code.  Past this, which a damaged table may claim, addresses share counters.  */
static const uint64_t greatest_span = UINT64_C(1) << 30;

static uint64_t span_of(const struct table *table)
{
    uint64_t span =
        table->machine_blocks[table->n_machine_blocks - 1].end - table->machine_blocks[0].start;
    return span < greatest_span ? span : greatest_span;
}

uint32_t *module_samples_at(const struct module *module, uint64_t address)
{
    const struct table *table = &module->binary.table;
    return &module->by_address[(address - table->machine_blocks[0].start) % span_of(table)];
}

double module_frequency_at(const struct module *module, uint64_t address)
{
    const struct table *table = &module->binary.table;
    const struct machine_block *machine_block = table_machine_block_at(table, address);
    return machine_block ? module->tallies[machine_block - table->machine_blocks].time /
                               instructions_of(machine_block)
                         : 0;
}

struct module *module_create(struct binary *binary)
{
    struct module *module = XCNEW(struct module);
    module->binary = *binary;
    module->tallies = XCNEWVEC(struct tally, binary->table.n_machine_blocks);
    module->by_address = XCNEWVEC(uint32_t, span_of(&binary->table));
    *binary = (struct binary){0};
    return module;
}

void module_free(struct module *module)
{
    binary_close(&module->binary);
    free(module->tallies);
    free(module->by_address);
    free(module);
}

static void note_address(struct module *module, const struct machine_block *machine_block,
                         uint64_t address)
{
    uint32_t *samples = module_samples_at(module, address);
    *samples += *samples < UINT32_MAX;
    if (*samples > 1)
        return;
    const struct range *range = table_range_at(&module->binary.table, machine_block, address);
    module->signs.addresses_at_starts += address == range->start;
    module->signs.starts_by_chance += 1.0 / range->size;
}

bool module_add_sample(struct module *module, uint64_t address, double weight, bool has_stack)
{
    const struct binary *binary = &module->binary;
    const struct machine_block *machine_block = table_machine_block_at(&binary->table, address);
    module->signs.outside_code += address < binary->code_start || address >= binary->code_end;
    if (!machine_block || table_record_of(&binary->table, machine_block) == GRAPH_NONE)
        return false;
    struct tally *tally = &module->tallies[machine_block - binary->table.machine_blocks];
    tally->samples++;
    tally->time += weight;
    module->samples++;
    module->samples_with_stacks += has_stack;
    module->weight += weight;
    note_address(module, machine_block, address);
    return true;
}

void module_add_run(struct module *module, uint64_t first, uint64_t last, double weight)
{
    const struct table *table = &module->binary.table;
    const struct machine_block *top = table_machine_block_at(table, first);
    const struct machine_block *bottom = table_machine_block_at(table, last);
    /* An interrupt, or a branch that the hardware dropped, leaves a pair that makes no sense.  */
    bool is_broken = top && bottom && (first > last || top->function != bottom->function);
    module->signs.runs += top && bottom;
    module->signs.broken_runs += is_broken;
    if (!top || !bottom || is_broken)
        return;
    /* A machine block that a return comes back into was counted before the call.  */
    for (top += first != top->start; top <= bottom; top++)
        module->tallies[top - table->machine_blocks].passes += weight;
}

void module_add_branch(struct module *module, uint64_t from, struct module *target, uint64_t to,
                       double weight)
{
    struct table *table = &module->binary.table;
    const struct table *other = &target->binary.table;
    const struct machine_block *source = table_machine_block_at(table, from);
    const struct machine_block *destination = table_machine_block_at(other, to);
    if (!source || !destination)
        return;
    target->signs.branches++;
    target->signs.branches_to_starts += to == destination->start;
    target->signs.jumps += module == target && source->function == destination->function &&
                           to == destination->start &&
                           (!destination->is_first || source == destination);

    uint32_t callee = other->scopes[destination->function].record;
    const struct range *range = table_range_at(table, source, from);
    if (to != destination->start || !destination->is_first || callee == GRAPH_NONE ||
        range->block == GRAPH_NONE ||
        (module == target && source->function == destination->function))
        return;
    add_target(&table->records[table->scopes[range->scope].record], range->block,
               &other->records[callee], weight);
}

bool module_has_passes(const struct module *module)
{
    return 2 * module->samples_with_stacks > module->samples ||
           (module->bursts >= enough_bursts &&
            module->bursts * samples_worth_a_burst >= module->samples);
}

const char *module_stack_fault(const struct module *module)
{
    const struct fit_signs *signs = &module->signs;
    if (2 * module->samples_with_stacks <= module->samples)
        return NULL;
    if (2 * signs->samples_far_from_stacks > module->samples_with_stacks)
        return "its branch stacks have offsets (brstackoff), not addresses; print them with -F "
               "+brstack";
    if (signs->branches >= enough_branches &&
        (!signs->jumps || (double)signs->broken_runs > most_broken_runs * (double)signs->runs))
        return "its branch stacks are filtered, as by -j any_call or --call-graph "
               "lbr; " WHOLE_STACKS_ADVICE;
    return NULL;
}

const char *module_misfit(const struct module *module)
{
    const struct fit_signs *signs = &module->signs;
    if (module->is_vouched_for)
        return NULL;
    if (signs->wrong_build_id && !module->is_listed)
        return "its build ID is not the one in the recording";
    if (signs->wrong_mapping)
        return "the code that was sampled has another size";
    if ((double)signs->wrong_symbols > tolerated_share * (double)signs->symbols)
        return "its functions were at other addresses";
    if ((double)signs->outside_code > tolerated_share * (double)module->samples)
        return "samples lie where it has no code";
    if (signs->branches >= enough_branches &&
        (double)signs->branches_to_starts < least_branches_to_starts * (double)signs->branches)
        return "branches land in the middle of its blocks";
    if (!signs->symbols && signs->starts_by_chance >= enough_starts &&
        (double)signs->addresses_at_starts < least_advantage * signs->starts_by_chance)
        return "samples do not line up with its instructions";
    return NULL;
}
