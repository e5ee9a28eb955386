/* generate=: plan every function's counters, then insert them.  */
#include "plugin/code.h"
#include "plugin/counters.h"
#include "plugin/identities.h"
#include "plugin/increments.h"
#include "plugin/returns.h"
#include "plugin/sampling.h"
#include "plugin/tail-calls.h"
#include "plugin/unit.h"

namespace
{

/* The frequency of a function's entry, fine enough to rank the blocks that rarely run.  */
const double entry_frequency = 1 << 20;
/* Without GCC's estimates, a loop is taken to go round this often.  */
const double guessed_iterations = 8;
const double highest_frequency = 1e17;

double estimated_frequency(basic_block bb)
{
    profile_count entry = ENTRY_BLOCK_PTR_FOR_FN(cfun)->count;
    double ratio = 1;
    if (bb->count.initialized_p() && entry.nonzero_p())
        ratio = bb->count.to_sreal_scale(entry).to_double();
    else
        for (int depth = bb_loop_depth(bb); depth > 0; depth--)
            ratio *= guessed_iterations;
    return MIN(ratio * entry_frequency, highest_frequency);
}

/* An earlier profile knows better than GCC's estimates where a counter would be cheap; they
   still rank the code that it never ran.  */
uint64_t blend(double estimate, uint64_t measured)
{
    return measured ? count_add(count_multiply(measured, entry_frequency), entry_frequency)
                    : uint64_t(MIN(estimate, entry_frequency - 1));
}

void weigh(struct graph *graph, const flow_map &map, const struct graph *earlier)
{
    for (uint32_t b = 0; b < graph->n_blocks; b++) {
        double estimate = estimated_frequency(map.blocks[b]);
        graph->blocks[b].count = earlier ? blend(estimate, earlier->blocks[b].count) : estimate;
    }
    for (uint32_t a = 0; a < graph->n_arcs; a++) {
        double estimate =
            estimated_frequency(map.arcs[a]->src) * estimated_probability(map.arcs[a]);
        graph->arcs[a].count = earlier ? blend(estimate, earlier->arcs[a].count) : estimate;
    }
}

/* The counts only steer placement, so a database that cannot be read is simply not used.  */
bool find_earlier_counts(unit &unit, struct database *database)
{
    char *error = nullptr;
    if (database_open(database, arguments.generate, KEEP_LIVE_SNAPSHOT, &error))
        return unit.look_up(&database->merged) == nullptr;
    free(error);
    return false;
}

/* Opens the blocks that control may leave part-way, and chooses the counters.  */
void plan_function(struct plan *plan, struct graph *graph, const flow_map &map,
                   return_analysis &returns)
{
    hash_set<basic_block> after_tail_call;
    for (uint32_t b = GRAPH_FIRST_BLOCK; b < graph->n_blocks; b++) {
        basic_block bb = map.blocks[b];
        gcall *tail_call = find_tail_call(bb);
        if (returns.is_open(cfun, bb, tail_call))
            graph->blocks[b].flags |= BLOCK_OPEN_END;
        while (tail_call && single_succ_p(bb) && !after_tail_call.add(single_succ(bb)))
            bb = single_succ(bb);
    }
    /* Their arcs lead straight to the exit, so the tree has room for them all.  */
    std::vector<struct arc> arcs(graph->arcs, graph->arcs + graph->n_arcs);
    for (uint32_t a = 0; a < graph->n_arcs; a++)
        if (after_tail_call.contains(map.arcs[a]->src))
            graph->arcs[a].flags |= ARC_UNSPLITTABLE;
    plan_counters(plan, graph);
    std::copy(arcs.begin(), arcs.end(), graph->arcs);
}

void insert(gimple_seq code, struct site site, edge arc, const flow_map &map)
{
    if (site.kind == SITE_BLOCK_START) {
        gimple_stmt_iterator start = gsi_after_labels(map.blocks[site.index]);
        gsi_insert_seq_before(&start, code, GSI_SAME_STMT);
        return;
    }
    if (site.kind == SITE_BLOCK_END) {
        if (gcall *call = find_tail_call(map.blocks[site.index])) {
            gimple_stmt_iterator before = gsi_for_stmt(call);
            gsi_insert_seq_before(&before, code, GSI_SAME_STMT);
            return;
        }
        gimple_stmt_iterator end = gsi_last_bb(map.blocks[site.index]);
        if (gsi_end_p(end) || !stmt_ends_bb_p(gsi_stmt(end))) {
            gsi_insert_seq_after(&end, code, GSI_CONTINUE_LINKING);
            return;
        }
    }
    /* GCC makes the transition block; or, after a return or a call that ends its block, finds the
       nearest place that only this arc reaches.  */
    gsi_insert_seq_on_edge(arc, code);
}

void insert_counters(const struct record &record, const flow_map &map, const struct plan &plan,
                     tree counters, unsigned first)
{
    struct adjacency adjacency;
    adjacency_init(&adjacency, &record.graph);
    unsigned n_transitions = 0;
    for (uint32_t i = 0; i < plan.n_counters; i++) {
        uint32_t link = plan.links[i];
        struct site site = plan_site(&record.graph, &adjacency, link);
        n_transitions += site.kind == SITE_TRANSITION;
        insert(build_increment(array_element(counters, first + i), build_one_cst(uint64_type_node)),
               site, link < map.arcs.size() ? map.arcs[link] : nullptr, map);
    }
    gsi_commit_edge_inserts();
    adjacency_free(&adjacency);
    if (dump_file)
        fprintf(dump_file, "%s: %u blocks, %u arcs, %u counters, %u transition blocks\n",
                record.name, record.graph.n_blocks - GRAPH_FIRST_BLOCK, record.graph.n_arcs,
                plan.n_counters, n_transitions);
}

/* A function that counts is no longer const or pure; else its calls would be merged or deleted. */
void admit_side_effects(const unit &unit)
{
    std::vector<cgraph_node *> nodes = functions_with_bodies();
    /* An excluded function may have been found pure because of the callees that now count.  */
    for (cgraph_node *node : unit.nodes.empty() ? unit.nodes : nodes) {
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
    struct database database;
    bool has_earlier = find_earlier_counts(unit, &database);

    std::vector<struct plan> plans(unit.nodes.size());
    struct writer records = {};
    struct manifest manifest = {};
    unsigned n_counters = 0;
    std::vector<std::vector<live_site>> sites(unit.nodes.size());
    sampler sampler;
    for (size_t i = 0; i < unit.nodes.size(); i++) {
        function_scope scope(unit.nodes[i]);
        struct record *record = &unit.records[i];
        const finding &earlier = unit.findings[i];
        bool measured = has_earlier && earlier.verdict == VERDICT_EXACT &&
                        graph_weight(&earlier.record.graph) > 0;
        weigh(&record->graph, unit.maps[i], measured ? &earlier.record.graph : nullptr);
        plan_function(&plans[i], &record->graph, unit.maps[i], returns);
        record->n_counters = plans[i].n_counters;
        n_counters += plans[i].n_counters;
        describe_code(record, unit.maps[i], unit.digest);
        if (options_sample_values(&arguments)) {
            sites[i] = find_sites(&record->sites, unit.maps[i]);
            sampler.reserve(record->sites, sites[i]);
            note_identity(unit.nodes[i], function_identity(record->name, record->unit));
        }
        record_encode(&records, record, &plans[i]);
        manifest_add(&manifest, {record_id(record), FATE_INSTRUMENTED, 0});
    }

    tree counters = define_counters(n_counters + sampler.n_countdowns());
    define_descriptor(counters, n_counters, sampler.define(counters, n_counters), &records);
    emit_manifest(manifest);
    unsigned first = 0;
    for (size_t i = 0; i < unit.nodes.size(); i++) {
        function_scope scope(unit.nodes[i]);
        sampler.insert(unit.records[i].sites, sites[i]);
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
