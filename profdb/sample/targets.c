#include "profdb/sample/targets.h"

#include "profdb/graph/graph.h"
#include "profdb/profile/line-spans.h"
#include "profdb/profile/values.h"

#include <math.h>

/* In any block, if BLOCK is GRAPH_NONE.  */
static bool calls_by_name(const struct record *record, uint32_t block, uint64_t callee)
{
    for (uint32_t i = 0; i < record->n_calls; i++)
        if (record->calls[i].callee == callee &&
            (block == GRAPH_NONE || record->calls[i].block == block))
            return true;
    return false;
}

/* Only a block's sole indirect call can be told.  */
void add_target(struct record *record, uint32_t block, const struct record *callee, double weight)
{
    struct value_site *found = NULL;
    for (uint32_t i = 0; i < record->sites.count; i++)
        if (record->sites.items[i].block == block && record->sites.items[i].kind == VALUE_TARGET) {
            if (found)
                return;
            found = &record->sites.items[i];
        }
    uint64_t identity = found ? function_identity(callee->name, callee->unit) : 0;
    if (found && !calls_by_name(record, block, identity))
        site_add_value(found, (struct value_count){identity, count_of(weight), false});
}

void add_inlined_target(struct table *table, uint32_t number, double weight)
{
    const struct scope *scope = &table->scopes[number];
    if (scope->caller == GRAPH_NONE || table->scopes[scope->caller].record == GRAPH_NONE)
        return;
    struct record *caller = &table->records[table->scopes[scope->caller].record];
    const struct record *callee = &table->records[scope->record];
    if (caller == callee ||
        calls_by_name(caller, GRAPH_NONE, function_identity(callee->name, callee->unit)))
        return;
    struct line_spans spans = line_spans_of(caller);
    const struct call_mark *call = spans.calls;
    uint32_t i = 0;
    while (i < spans.n_calls && (call[i].kind != CALL_INDIRECT ||
                                 spans.items[call[i].span].first + call[i].row != scope->call_line))
        i++;
    if (i < spans.n_calls)
        add_target(caller, call[i].index, callee, weight);
    line_spans_free(&spans);
}

void scale_targets(struct record *record, double executions_per_pass)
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
