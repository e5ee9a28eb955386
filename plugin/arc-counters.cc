#include "plugin/arc-counters.h"

#include "plugin/counters.h"
#include "plugin/increments.h"
#include "plugin/tail-calls.h"

namespace
{

/* The frequency of a function's entry, fine enough to rank the blocks that rarely run.  */
const double entry_frequency = 1 << 20;
/* Without GCC's estimates, a loop is taken to go round this often.  */
const double guessed_iterations = 8;
/* So that a deep nest of loops still fits in 64 bits.  */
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

} // namespace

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

std::vector<bool> open_blocks(struct graph *graph, const flow_map &map, return_analysis &returns)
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
    std::vector<bool> found(graph->n_blocks);
    for (uint32_t b = GRAPH_FIRST_BLOCK; b < graph->n_blocks; b++)
        found[b] = after_tail_call.contains(map.blocks[b]);
    return found;
}

void plan_function(struct plan *plan, struct graph *graph, const flow_map &map,
                   return_analysis &returns, counting_mode mode)
{
    std::vector<bool> after_tail_call = open_blocks(graph, map, returns);
    /* Their arcs lead straight to the exit, so the tree has room for them all.  */
    std::vector<struct arc> arcs(graph->arcs, graph->arcs + graph->n_arcs);
    for (uint32_t a = 0; a < graph->n_arcs; a++)
        if (after_tail_call[graph->arcs[a].from])
            graph->arcs[a].flags |= ARC_UNSPLITTABLE;
    for (uint32_t b = GRAPH_FIRST_BLOCK; mode == MODE_NODE && b < graph->n_blocks; b++)
        graph->blocks[b].flags |= after_tail_call[b] ? BLOCK_SEALED : 0;
    (mode == MODE_NODE ? plan_block_counters : plan_counters)(plan, graph);
    std::copy(arcs.begin(), arcs.end(), graph->arcs);
}

site_kind insert_on_link(gimple_seq code, const struct graph &graph,
                         const struct adjacency &adjacency, const flow_map &map, uint32_t link)
{
    struct site site = plan_site(&graph, &adjacency, link);
    insert(code, site, link < map.arcs.size() ? map.arcs[link] : nullptr, map);
    return site.kind;
}

void insert_counters(const struct record &record, const flow_map &map, const struct plan &plan,
                     tree counters, unsigned first)
{
    struct adjacency adjacency;
    adjacency_init(&adjacency, &record.graph);
    unsigned n_transitions = 0;
    for (uint32_t i = 0; i < plan.n_counters; i++) {
        gimple_seq code =
            build_increment(array_element(counters, first + i), build_one_cst(uint64_type_node));
        n_transitions +=
            insert_on_link(code, record.graph, adjacency, map, plan.links[i]) == SITE_TRANSITION;
    }
    gsi_commit_edge_inserts();
    adjacency_free(&adjacency);
    if (dump_file)
        fprintf(dump_file, "%s: %u blocks, %u arcs, %u counters, %u transition blocks\n",
                record.name, record.graph.n_blocks - GRAPH_FIRST_BLOCK, record.graph.n_arcs,
                plan.n_counters, n_transitions);
}
