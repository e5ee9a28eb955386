/* generate=: plan every function's counters, then insert them.  */
#include "plugin/arc-counters.h"
#include "plugin/code.h"
#include "plugin/constants.h"
#include "plugin/counters.h"
#include "plugin/identities.h"
#include "plugin/lines.h"
#include "plugin/manifests.h"
#include "plugin/probes.h"
#include "plugin/sampling.h"
#include "plugin/unit.h"

namespace
{

/* The counts only steer placement, so a database that cannot be read is simply not used.  */
bool find_earlier_counts(unit &unit, struct database *database)
{
    char *error = nullptr;
    if (database_open(database, arguments.generate, KEEP_LIVE_SNAPSHOT, &error))
        return unit.look_up(&database->merged) == nullptr;
    free(error);
    return false;
}

/* A function that counts is no longer const or pure; else its calls would be merged or deleted. */
void admit_side_effects(const unit &unit)
{
    std::vector<cgraph_node *> nodes = functions_with_bodies();
    /* An excluded function may have been found pure because of the callees that now count.  */
    if (!unit.nodes.empty())
        for (cgraph_node *node : nodes) {
            node->set_const_flag(false, false);
            node->set_pure_flag(false, false);
        }
    for (cgraph_node *node : nodes) {
        function_scope scope(node);
        basic_block bb;
        FOR_EACH_BB_FN (bb, cfun)
            for (gimple_stmt_iterator i = gsi_start_bb(bb); !gsi_end_p(i); gsi_next(&i))
                if (is_gimple_call(gsi_stmt(i)))
                    update_stmt(gsi_stmt(i));
        mark_virtual_operands_for_renaming(cfun);
        finish_function_edits();
    }
}

} // namespace

unsigned instrument_unit()
{
    unit unit;
    return_analysis returns;
    returns.examine_unit();
    struct database database;
    bool has_earlier = find_earlier_counts(unit, &database);

    std::vector<struct plan> plans(unit.nodes.size());
    struct writer records = {};
    struct manifest manifest = {};
    unsigned n_counters = 0;
    std::vector<std::vector<live_site>> sites(unit.nodes.size());
    sampler sampler;
    prober prober;
    for (size_t i = 0; i < unit.nodes.size(); i++) {
        function_scope scope(unit.nodes[i]);
        struct record *record = &unit.records[i];
        const finding &earlier = unit.findings[i];
        bool measured = has_earlier && earlier.verdict == VERDICT_EXACT &&
                        graph_weight(&earlier.record.graph) > 0;
        weigh(&record->graph, unit.maps[i], measured ? &earlier.record.graph : nullptr);
        if (arguments.mode == MODE_PROBE)
            prober.plan(&plans[i], &record->graph, unit.maps[i], returns, n_counters);
        else
            plan_function(&plans[i], &record->graph, unit.maps[i], returns, arguments.mode);
        record->n_counters = plans[i].n_counters;
        n_counters += plans[i].n_counters;
        describe_code(record, unit.maps[i], unit.digest);
        describe_lines(record, unit.maps[i]);
        if (options_sample_values(&arguments)) {
            sites[i] = find_sites(&record->sites, unit.maps[i]);
            sampler.reserve(record->sites, sites[i]);
            note_identity(unit.nodes[i], function_identity(record->name, record->unit));
        }
        record_encode(&records, record, &plans[i]);
        manifest_add(&manifest, {record_id(record), FATE_INSTRUMENTED, 0});
    }

    if (options_sample_values(&arguments))
        define_constants(source_constants());
    tree counters = define_counters(n_counters + sampler.n_countdowns());
    define_descriptor(counters, n_counters, sampler.define(counters, n_counters), &records);
    emit_manifest(manifest);
    prober.define();
    unsigned first = 0;
    for (size_t i = 0; i < unit.nodes.size(); i++) {
        function_scope scope(unit.nodes[i]);
        sampler.insert(sites[i]);
        if (arguments.mode == MODE_PROBE)
            prober.insert(unit.records[i].graph, unit.maps[i], counters);
        else
            insert_counters(unit.records[i], unit.maps[i], plans[i], counters, first);
        first += plans[i].n_counters;
        plan_free(&plans[i]);
    }
    admit_side_effects(unit);

    free(manifest.entries);
    free(records.data);
    database_close(&database);
    return 0;
}
