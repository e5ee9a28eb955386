#include "plugin/instrument/arc-counters.h"

#include "plugin/base/tail-calls.h"
#include "plugin/instrument/counters.h"
#include "plugin/instrument/increments.h"

namespace
{

void insert(gimple_seq code, struct counter_location location, edge arc, const flow_map &map)
{
    if (location.kind == AT_BLOCK_START) {
        gimple_stmt_iterator start = gsi_after_labels(map.blocks[location.index]);
        gsi_insert_seq_before(&start, code, GSI_SAME_STMT);
        return;
    }
    if (location.kind == AT_BLOCK_END) {
        if (gcall *call = find_tail_call(map.blocks[location.index])) {
            gimple_stmt_iterator before = gsi_for_stmt(call);
            gsi_insert_seq_before(&before, code, GSI_SAME_STMT);
            return;
        }
        gimple_stmt_iterator end = gsi_last_bb(map.blocks[location.index]);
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

location_kind insert_on_link(gimple_seq code, const struct graph &graph,
                             const struct adjacency &adjacency, const flow_map &map, uint32_t link)
{
    struct counter_location location = plan_location(&graph, &adjacency, link);
    insert(code, location, link < map.arcs.size() ? map.arcs[link] : nullptr, map);
    return location.kind;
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
            insert_on_link(code, record.graph, adjacency, map, plan.links[i]) == AT_TRANSITION;
    }
    gsi_commit_edge_inserts();
    adjacency_free(&adjacency);
    if (dump_file)
        fprintf(dump_file, "%s: %u blocks, %u arcs, %u counters, %u transition blocks\n",
                record.name, record.graph.n_blocks - GRAPH_FIRST_BLOCK, record.graph.n_arcs,
                plan.n_counters, n_transitions);
}
