/* use=: find each function's record, carry its counts over, and say what has gone stale.  */
#include "plugin/use/use.h"

#include "plugin/base/arguments.h"
#include "plugin/base/explain.h"
#include "plugin/base/functions.h"
#include "plugin/base/ir.h"
#include "plugin/base/manifests.h"
#include "plugin/base/runtime-names.h"
#include "plugin/base/temporary-value.h"
#include "plugin/block-table/block-table.h"
#include "plugin/legality/fragile.h"
#include "plugin/legality/frames.h"
#include "plugin/legality/hardening.h"
#include "plugin/legality/legality.h"
#include "plugin/record/code.h"
#include "plugin/record/flow.h"
#include "plugin/record/unit.h"
#include "plugin/use/apply-counts.h"
#include "plugin/use/database.h"
#include "plugin/use/function-rank.h"
#include "plugin/use/guesses.h"
#include "plugin/use/light.h"
#include "plugin/use/provenance.h"
#include "plugin/use/stale.h"
#include "plugin/use/untrained.h"

extern "C" {
#include "plugin/base/options.h"
#include "profdb/graph/graph.h"
#include "profdb/match/match.h"
#include "profdb/profile/privacy.h"
#include "profdb/profile/profile.h"
#include "profdb/profile/values.h"
#include "profdb/store/lookup.h"
#include "profdb/store/merged.h"
}

namespace
{

/* GCC and the passes act on a loop's trips or a branch's bias only if they can rely on it.  Time
   alone is too rough for that; and that no sample saw a thing does not show that it never runs.  */
void mark_guesses(const struct record &sampled, const struct graph &graph, bool *guessed)
{
    for (uint32_t b = 0; b < graph.n_blocks; b++)
        guessed[b] |= !(sampled.flags & RECORD_FOLLOWED) || graph.blocks[b].count == 0;
    for (uint32_t a = 0; arguments.cold != COLD_SPEED && a < graph.n_arcs; a++)
        guessed[graph.arcs[a].from] |= graph.arcs[a].count == 0;
}

double apply_matched(struct record *function, const flow_map &map, const struct record &old)
{
    std::vector<double> estimates;
    for (edge arc : map.arcs)
        estimates.push_back(guessed_probability(arc));
    std::unique_ptr<bool[]> guessed(new bool[function->graph.n_blocks]());
    match_result result =
        match_counts(&old.graph, &function->graph, estimates.data(), guessed.get());
    if (!result.usable)
        return -1;
    if (old.flags & RECORD_ESTIMATED)
        mark_guesses(old, function->graph, guessed.get());
    annotate_function(function->graph, map, guessed.get());
    return result.recovered;
}

/* Returns the share of the old record's weight that was used, or a negative number if the function
   keeps GCC's estimates.  */
double apply(struct record *function, const flow_map &map, const finding &found, bool light)
{
    if (found.verdict == VERDICT_UNKNOWN)
        return -1;
    /* Code that never ran and says the same still never runs, whatever was inlined into it.  */
    bool ran = graph_weight(&found.record.graph) > 0;
    bool is_estimate = found.record.flags & RECORD_ESTIMATED;
    if ((is_estimate && !ran) || light) {
        mark_light();
        return 1;
    }
    if (found.verdict == VERDICT_EXACT || (found.verdict == VERDICT_INLINED && !ran)) {
        for (uint32_t b = 0; ran && b < function->graph.n_blocks; b++)
            function->graph.blocks[b].count = found.record.graph.blocks[b].count;
        for (uint32_t a = 0; ran && a < function->graph.n_arcs; a++)
            function->graph.arcs[a].count = found.record.graph.arcs[a].count;
        std::unique_ptr<bool[]> guessed(new bool[function->graph.n_blocks]());
        mark_guesses(found.record, function->graph, guessed.get());
        annotate_function(function->graph, map, is_estimate ? guessed.get() : nullptr);
        return 1;
    }
    if (!ran || is_disabled("match"))
        return -1;
    return apply_matched(function, map, found.record);
}

/* An edit may have moved the parameters about, so then their names must agree.  */
std::vector<live_site> carry_values(struct record *function, const flow_map &map,
                                    const finding &found)
{
    std::vector<live_site> live = find_sites(&function->sites, map);
    for (uint32_t i = 0; i < function->sites.count; i++) {
        value_site *site = &function->sites.items[i];
        const value_site *old = sites_find(&found.record.sites, site->key);
        if (!old || (found.verdict == VERDICT_STALE && site->name &&
                     (!old->name || strcmp(site->name, old->name) != 0)))
            continue;
        site->total = old->total;
        site->n_values = old->n_values;
        site->values = XDUPVEC(value_count, old->values, old->n_values);
    }
    drop_private_values(function, profile_weight());
    return live;
}

/* A function goes by the identity that it had in training.  */
std::map<uint64_t, cgraph_node *> identify_functions(const unit &unit)
{
    std::map<uint64_t, cgraph_node *> functions;
    hash_set<cgraph_node *> found;
    for (size_t i = 0; i < unit.nodes.size(); i++)
        if (unit.findings[i].verdict != VERDICT_UNKNOWN) {
            for (uint64_t digest : units_of(unit.findings[i]))
                functions.emplace(function_identity(unit.findings[i].record.name, digest),
                                  unit.nodes[i]);
            found.add(unit.nodes[i]);
        }
    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION (node)
        if (!node->alias && !found.contains(node))
            functions.emplace(function_identity(assembler_name(node->decl), 0), node);
    return functions;
}

void dump_finding(const struct record &function, const finding &found, double recovered)
{
    static const char *const verdicts[] = {"no profile", "stale", "inlined otherwise", "exact"};
    fprintf(dump_file, "%s: %s", function.name, verdicts[found.verdict]);
    if (found.verdict != VERDICT_UNKNOWN)
        fprintf(dump_file, ", record %s, entry %" PRIu64 ", weight %" PRIu64 ", %.0f%% used",
                found.record.name, record_entry_count(&found.record),
                graph_weight(&found.record.graph), 100 * recovered);
    fputc('\n', dump_file);
}

/* arcprof.h keeps these calls until now, so that their callers read as they did in training.  */
void delete_runtime_calls()
{
    basic_block bb;
    FOR_EACH_BB_FN (bb, cfun)
        for (gimple_stmt_iterator i = gsi_start_bb(bb); !gsi_end_p(i); gsi_next(&i)) {
            gimple *stmt = gsi_stmt(i);
            tree callee = is_gimple_call(stmt) ? gimple_call_fndecl(stmt) : NULL_TREE;
            if (callee && DECL_NAME(callee) &&
                (id_equal(DECL_NAME(callee), CONTROL_FUNCTION) ||
                 id_equal(DECL_NAME(callee), WRITE_FUNCTION))) {
                unlink_stmt_vdef(stmt);
                gsi_replace(&i, gimple_build_nop(), true);
                release_defs(stmt);
                gimple_purge_dead_abnormal_call_edges(bb);
            }
        }
}

/* Returns the functions that never ran.  */
std::vector<cgraph_node *> annotate(unit &unit, trained_unit &trained)
{
    const merged &database = used_database().merged;
    if (const char *error = unit.look_up(&database))
        fail(error);
    announce_profile(database.summary);

    std::vector<bool> light = find_light_functions(unit, database.summary);
    std::vector<double> recovered;
    std::vector<cgraph_node *> never_run;
    for (size_t i = 0; i < unit.nodes.size(); i++) {
        function_scope scope(unit.nodes[i]);
        const finding &found = unit.findings[i];
        double used = apply(&unit.records[i], unit.maps[i], found, light[i]);
        recovered.push_back(MAX(used, 0));
        if (used >= 0 && record_never_ran(&found.record))
            never_run.push_back(unit.nodes[i]);
        else if (used >= 0 && found.record.sites.count)
            trained.functions[i].sites = carry_values(&unit.records[i], unit.maps[i], found);
        if (used >= 0 && graph_weight(&found.record.graph) > 0)
            take_rank(found.record);
        /* Merged with a twin, it could lose its place in the order, and its samples.  */
        if (used >= 0 && summary_is_hot(&database.summary, graph_weight(&found.record.graph)))
            add_attribute(current_function_decl, "no_icf");
        if (dump_file)
            dump_finding(unit.records[i], found, recovered[i]);
    }
    describe_use(unit, recovered, &trained.manifest);
    report_stale(unit, recovered, database.summary);
    return never_run;
}

} // namespace

unsigned optimise_unit(void (*transform)(trained_unit &))
{
    unit unit;
    trained_unit trained;
    for (size_t i = 0; i < unit.nodes.size(); i++) {
        function_scope scope(unit.nodes[i]);
        describe_code(&unit.records[i], unit.maps[i], unit.digest);
        trained.functions.push_back({unit.nodes[i], &unit.records[i], {}});
    }
    if (arguments.block_table)
        start_block_table(unit);
    std::vector<cgraph_node *> never_run;
    if (arguments.use)
        never_run = annotate(unit, trained);
    describe_functions(unit, &trained.manifest);
    trained.by_identity = identify_functions(unit);
    for (cgraph_node *node : functions_with_bodies()) {
        function_scope scope(node);
        delete_runtime_calls();
        mark_if_fragile();
        note_frame();
        keep_object_sizes();
    }

    transform(trained);
    emit_manifest(trained.manifest);
    free(trained.manifest.entries);
    for (cgraph_node *node : functions_with_bodies()) {
        function_scope scope(node);
        finish_function_edits();
    }
    if (!arguments.use)
        return 0;
    if (arguments.cold == COLD_SPEED) {
        mark_untrained_functions(never_run);
    } else {
        /* Drops the zero counts of functions that code with counts now calls.  It would warn.  */
        temporary_value<int> quiet(flag_profile_correction, 1);
        handle_missing_profiles();
    }
    return 0;
}
