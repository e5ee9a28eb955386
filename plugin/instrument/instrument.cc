/* Every function's counters are planned first, as they share one array.  */
#include "plugin/instrument/instrument.h"

#include "plugin/base/arguments.h"
#include "plugin/base/functions.h"
#include "plugin/base/manifests.h"
#include "plugin/instrument/arc-counters.h"
#include "plugin/instrument/constants.h"
#include "plugin/instrument/counters.h"
#include "plugin/instrument/identities.h"
#include "plugin/instrument/inlining.h"
#include "plugin/instrument/probes.h"
#include "plugin/instrument/returns.h"
#include "plugin/instrument/value-profiling.h"
#include "plugin/record/code.h"
#include "plugin/record/frequencies.h"
#include "plugin/record/lines.h"
#include "plugin/record/sites.h"
#include "plugin/record/unit.h"

extern "C" {
#include "plugin/base/options.h"
#include "profdb/base/bytes.h"
#include "profdb/counters/placement.h"
#include "profdb/graph/graph.h"
#include "profdb/profile/record.h"
#include "profdb/store/codec.h"
#include "profdb/store/database.h"
#include "profdb/store/lookup.h"
#include "profdb/store/manifest.h"
}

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
    value_profiler value_profiler;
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
        describe_lines(record, unit.maps[i], unit.digest);
        if (options_profile_values(&arguments)) {
            sites[i] = find_sites(&record->sites, unit.maps[i]);
            value_profiler.reserve(record->sites, sites[i]);
            note_identity(unit.nodes[i], function_identity(record->name, record->unit));
        }
        record_encode(&records, record, &plans[i]);
        manifest_add(&manifest, {record_id(record), MANIFEST_INSTRUMENTED, 0});
        manifest_add(&manifest, {record_place(record), MANIFEST_DEFINED, 0});
    }

    if (options_profile_values(&arguments) && !arguments.is_linux)
        define_constants(source_constants());
    tree counters = define_counters(n_counters + value_profiler.n_countdowns());
    define_descriptor(counters, n_counters, value_profiler.define(counters, n_counters), &records);
    emit_manifest(manifest);
    prober.define();
    unsigned first = 0;
    for (size_t i = 0; i < unit.nodes.size(); i++) {
        function_scope scope(unit.nodes[i]);
        value_profiler.insert(sites[i]);
        if (arguments.mode == MODE_PROBE)
            prober.insert(unit.records[i].graph, unit.maps[i], counters);
        else
            insert_counters(unit.records[i], unit.maps[i], plans[i], counters, first);
        note_size_of_counting();
        first += plans[i].n_counters;
        plan_free(&plans[i]);
    }
    admit_side_effects(unit);

    free(manifest.entries);
    free(records.data);
    database_close(&database);
    return 0;
}
