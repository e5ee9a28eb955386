/* The refining round.  Inlining scales one average into every copy of a function, and later passes
   guess at the counts of what they duplicate.  A refining build optimises as use= does, and counts
   the result in "late" records.  The final build reaches the same graphs, and takes their counts.

   That works only if nothing before this point depends on late records.  A late record's checksum
   covers its graph and the counts that GCC had derived for it, so it fits only the very code that
   was counted, as optimised by the same early counts.  It is never matched to anything else.  */
#include "plugin/refine.h"

#include "plugin/base/arguments.h"
#include "plugin/base/explain.h"
#include "plugin/base/functions.h"
#include "plugin/base/ir.h"
#include "plugin/base/manifests.h"
#include "plugin/instrument/arc-counters.h"
#include "plugin/instrument/counters.h"
#include "plugin/instrument/returns.h"
#include "plugin/instrument/threads.h"
#include "plugin/record/code.h"
#include "plugin/record/flow.h"
#include "plugin/record/frequencies.h"
#include "plugin/record/unit.h"
#include "plugin/use/apply-counts.h"
#include "plugin/use/counted-flow.h"
#include "plugin/use/database.h"
#include "plugin/use/function-rank.h"
#include "plugin/use/light.h"
#include "plugin/use/untrained.h"

extern "C" {
#include "plugin/base/options.h"
#include "profdb/base/bytes.h"
#include "profdb/base/hash.h"
#include "profdb/counters/placement.h"
#include "profdb/graph/graph.h"
#include "profdb/profile/profile.h"
#include "profdb/profile/record.h"
#include "profdb/store/codec.h"
#include "profdb/store/manifest.h"
#include "profdb/store/merged.h"
}

namespace
{

/* The function being instrumented.  Its record waits for the size of its machine code.  */
struct {
    struct record record;
    struct plan plan;
    tree counters; /* The symbol table keeps it from the garbage collector.  */
} counted;

/* The functions whose late counts no longer fit.  */
unsigned n_dropped;
location_t first_dropped;

void describe(struct record *record, flow_map *map)
{
    read_flow(record, map);
    name_record(record);
    record->unit = LATE_UNIT;
    /* Static functions of several files may have one name and one graph.  */
    record->source.shape = hash_string(0, lbasename(record->file));
    for (basic_block bb : map->blocks)
        record->source.shape = hash_word(record->source.shape, executions(bb->count));
    record->checksum = record_checksum(record);
}

unsigned instrument()
{
    flow_map map;
    describe(&counted.record, &map);
    list_calls(&counted.record, map, 0);
    weigh(&counted.record.graph, map, nullptr);
    return_analysis returns;
    plan_function(&counted.plan, &counted.record.graph, map, returns, MODE_ARC);
    counted.record.n_counters = counted.plan.n_counters;
    counted.counters = define_counters(counted.plan.n_counters);
    insert_counters(counted.record, map, counted.plan, counted.counters, 0);
    add_to_late_manifest({record_id(&counted.record), MANIFEST_INSTRUMENTED, 0});

    free_dominance_info(CDI_DOMINATORS);
    mark_virtual_operands_for_renaming(cfun);
    update_ssa(TODO_update_ssa_only_virtuals);
    return count_per_thread();
}

/* The two rounds may have trained for different times, and thresholds are shares of the first.  */
void rescale(struct graph *graph, const struct summary &summary)
{
    double factor = double(summary.weight) / double(summary.late_weight);
    auto scale = [&](uint64_t &count) {
        count = count ? MIN(MAX(count * factor + 0.5, 1), double(INT64_MAX)) : 0;
    };
    for (uint32_t b = 0; b < graph->n_blocks; b++)
        scale(graph->blocks[b].count);
    for (uint32_t a = 0; a < graph->n_arcs; a++)
        scale(graph->arcs[a].count);
}

/* The share of the weight that GCC's counts had in the right blocks.  */
double overlap(const struct graph &truth, const flow_map &map)
{
    double estimated = 0, common = 0, weight = graph_weight(&truth);
    for (uint32_t b = GRAPH_FIRST_BLOCK; b < truth.n_blocks; b++)
        estimated += executions(map.blocks[b]->count);
    for (uint32_t b = GRAPH_FIRST_BLOCK; estimated > 0 && b < truth.n_blocks; b++)
        common += MIN(executions(map.blocks[b]->count) / estimated, truth.blocks[b].count / weight);
    return common;
}

void apply(struct record *late, const flow_map &map, const struct summary &summary)
{
    add_to_late_manifest({record_id(late), MANIFEST_EXACT, 1});
    /* The estimates stay: it may be a copy of an inline function that the linker dropped.  */
    if (graph_weight(&late->graph) == 0) {
        if (!DECL_COMDAT_GROUP(current_function_decl))
            take_rare_rank();
        return;
    }
    unmark_untrained(current_function_decl);
    take_rank(*late);
    explain(DECL_SOURCE_LOCATION(current_function_decl),
            "refined the counts of '%s' (the estimates overlapped them by %.0f%%)",
            display_name(current_function_decl).c_str(), 100 * overlap(late->graph, map));
    rescale(&late->graph, summary);
    annotate_optimised_function(late->graph, map);
}

void apply_late_counts(const merged &database)
{
    struct record function = {};
    flow_map map;
    describe(&function, &map);
    char *error;
    entries found;
    if (!merged_find(&database, key_of_late(name_hash(function.name)), &found, &error))
        fail(error);
    bool fits = false, had_counts = false;
    for (uint64_t i = 0; i < found.count && !fits; i++) {
        struct record late;
        if (!merged_fetch(&database, found.first + i, &late, &error))
            fail(error);
        had_counts |= graph_weight(&late.graph) > 0 && strcmp(late.file, function.file) == 0;
        /* A light function has no counts from the first round for the two to differ in.  */
        if (is_light(current_function_decl) && strcmp(late.file, function.file) == 0) {
            function.source.shape = late.source.shape;
            function.checksum = record_checksum(&function);
        }
        fits = record_compare(&late, &function) == 0;
        if (fits)
            apply(&late, map, database.summary);
        record_free(&late);
    }
    record_free(&function);
    if (fits || !had_counts)
        return;
    location_t location = DECL_SOURCE_LOCATION(current_function_decl);
    explain_missed(location, "not refining '%s': it is no longer optimised as it was when counted",
                   display_name(current_function_decl).c_str());
    first_dropped = n_dropped++ ? first_dropped : location;
}

void finish_refining(void *, void *)
{
    if (n_dropped && arguments.stale != STALE_IGNORE)
        inform_n(
            first_dropped, n_dropped,
            "dropped the late counts of %u function, which no longer fit; refine again [arcprof]",
            "dropped the late counts of %u functions, which no longer fit; refine again [arcprof]",
            n_dropped);
}

} // namespace

unsigned refine_function()
{
    tree decl = current_function_decl;
    if (!arguments.use || !optimize || !can_profile(decl) || !fits_a_record())
        return 0;
    if (arguments.refine)
        return options_select_file(&arguments, source_file(decl)) ? instrument()
                                                                  : count_per_thread();
    if (used_database().merged.summary.late_weight && profile_info)
        apply_late_counts(used_database().merged);
    return 0;
}

unsigned describe_refined_function()
{
    if (!counted.counters)
        return 0;
    basic_block bb;
    FOR_EACH_BB_FN (bb, cfun)
        if (BB_PARTITION(bb) != BB_COLD_PARTITION)
            counted.record.bytes += block_bytes(bb);
    struct writer records = {};
    record_encode(&records, &counted.record, &counted.plan);
    define_descriptor(counted.counters, counted.plan.n_counters, NULL_TREE, &records);
    free(records.data);
    record_free(&counted.record);
    plan_free(&counted.plan);
    counted.counters = NULL_TREE;
    return 0;
}

void register_refining_callbacks()
{
    register_callback(plugin_name, PLUGIN_FINISH_UNIT, finish_refining, nullptr);
}
