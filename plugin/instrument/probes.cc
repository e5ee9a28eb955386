/* Each frame remembers its latest block, and a probe passes that to the runtime with the block's
   own *ways*: its token, and the counter of the arc from each predecessor (runtime/probes.c).  As
   the memory is the frame's, calls, exceptions and signals do not confuse it.

   Three kinds of block need more.
   - No code may precede a call that returns twice, or follow a tail call.  Such a block is probed
     on each arc that leads to it.
   - After the second return, the frame remembers wherever it was left, so it is told again.
   - Control may come to the target of a non-local goto from a predecessor's call, and not by its
     arc.  So the arcs into it have ordinary counters, as have those into the exit.  */
#include "plugin/instrument/probes.h"

#include "plugin/base/ir.h"
#include "plugin/instrument/arc-counters.h"
#include "plugin/instrument/counters.h"
#include "plugin/instrument/increments.h"
#include "plugin/instrument/runtime-calls.h"

namespace
{

bool has_room(const struct graph &graph, const std::vector<bool> &after_tail_call, uint32_t b)
{
    return !after_tail_call[b] && !(graph.blocks[b].flags & BLOCK_SEALED);
}

bool has_own_counter(const struct graph &graph, const struct arc &arc)
{
    return arc.to == GRAPH_EXIT || graph.blocks[arc.to].flags & BLOCK_OPEN_START;
}

tree declare_probe()
{
    tree probe = build_fn_decl(
        "__arcprof_probe", build_function_type_list(void_type_node, ptr_type_node,
                                                    const_ptr_type_node, uint32_type_node, NULL));
    make_runtime_symbol(probe);
    /* Else it would be taken for a way to longjmp.  */
    add_attribute(probe, "leaf");
    return probe;
}

/* The code of one function's probes.  */
struct probe_builder {
    tree probe, counters, table;
    tree latest =
        create_tmp_var(build_qualified_type(uint32_type_node, TYPE_QUAL_VOLATILE), "latest");

    void remember(gimple_seq *code, uint32_t block) const
    {
        gimple_seq_add_stmt_without_update(
            code, gimple_build_assign(latest, build_int_cstu(uint32_type_node, block)));
    }

    void call(gimple_seq *code, uint32_t block, uint32_t ways) const
    {
        tree previous = make_ssa_name(uint32_type_node);
        gimple_seq_add_stmt_without_update(code, gimple_build_assign(previous, latest));
        gimple_seq_add_stmt_without_update(
            code, gimple_build_call(probe, 3, build_fold_addr_expr(array_element(counters, 0)),
                                    build_fold_addr_expr(array_element(table, ways)), previous));
        remember(code, block);
    }
};

} // namespace

void prober::plan(struct plan *plan, struct graph *graph, const flow_map &map,
                  return_analysis &returns, unsigned first)
{
    function_probes probes;
    probes.after_tail_call = open_blocks(graph, map, returns);
    open_dead_ends(graph);
    /* The solver is left with what no code can see.  */
    std::vector<bool> is_seen(graph->n_arcs + graph->n_blocks, true);
    is_seen[graph->n_arcs + GRAPH_ENTRY] = is_seen[graph->n_arcs + GRAPH_EXIT] = false;
    for (uint32_t a = 0; a < graph->n_arcs; a++) {
        const struct arc &arc = graph->arcs[a];
        bool is_direct = has_room(*graph, probes.after_tail_call, arc.to);
        if (probes.after_tail_call[arc.from])
            is_seen[a] = !has_own_counter(*graph, arc);
        else if (arc.flags & ARC_UNSPLITTABLE)
            is_seen[a] = is_direct && !has_own_counter(*graph, arc);
        if (!is_seen[a] && !is_direct)
            is_seen[graph->n_arcs + arc.to] = false;
    }

    *plan = {0, XNEWVEC(uint32_t, is_seen.size())};
    for (uint32_t link = 0; link < is_seen.size(); link++) {
        probes.counters.push_back(is_seen[link] ? first + plan->n_counters : GRAPH_NONE);
        if (is_seen[link])
            plan->links[plan->n_counters++] = link;
    }

    struct adjacency adjacency;
    adjacency_init(&adjacency, graph);
    for (uint32_t b = 0; b < graph->n_blocks; b++) {
        probes.ways.push_back(m_ways.size());
        m_ways.insert(m_ways.end(), {probes.counters[graph->n_arcs + b], 0});
        for (uint32_t i = adjacency.first_in[b]; i < adjacency.first_in[b + 1]; i++) {
            uint32_t a = adjacency.in_arcs[i];
            if (!is_seen[a] || has_own_counter(*graph, graph->arcs[a]))
                continue;
            m_ways.insert(m_ways.end(), {graph->arcs[a].from, probes.counters[a]});
            m_ways[probes.ways[b] + 1]++;
        }
    }
    adjacency_free(&adjacency);
    m_functions.push_back(std::move(probes));
}

void prober::define()
{
    if (!m_ways.empty())
        m_table = define_words("__arcprof_ways", m_ways);
}

void prober::insert(const struct graph &graph, const flow_map &map, tree counters)
{
    const function_probes &probes = m_functions[m_n_inserted++];
    probe_builder builder = {declare_probe(), counters, m_table};
    TREE_THIS_VOLATILE(builder.latest) = TREE_SIDE_EFFECTS(builder.latest) = 1;
    struct adjacency adjacency;
    adjacency_init(&adjacency, &graph);
    auto is_direct = [&](uint32_t b) { return has_room(graph, probes.after_tail_call, b); };
    auto add_probe = [&](gimple_seq *code, uint32_t b) {
        if (probes.counters[graph.n_arcs + b] != GRAPH_NONE)
            builder.call(code, b, probes.ways[b]);
    };

    /* The blocks first, since what is put at a block's start later goes in front.  */
    for (uint32_t b = GRAPH_FIRST_BLOCK; b < graph.n_blocks; b++)
        if (is_direct(b)) {
            gimple_seq code = nullptr;
            add_probe(&code, b);
            insert_on_link(code, graph, adjacency, map, graph.n_arcs + b);
        }
    for (uint32_t a = 0; a < graph.n_arcs; a++) {
        const struct arc &arc = graph.arcs[a];
        if (probes.after_tail_call[arc.from] || arc.flags & ARC_UNSPLITTABLE)
            continue;
        gimple_seq code = nullptr;
        if (arc.from == GRAPH_ENTRY || !is_direct(arc.from))
            builder.remember(&code, arc.from);
        if (has_own_counter(graph, arc))
            gimple_seq_add_seq_without_update(
                &code, build_increment(array_element(counters, probes.counters[a]),
                                       build_one_cst(uint64_type_node)));
        for (uint32_t b = arc.to; b != GRAPH_EXIT && !is_direct(b);
             b = probes.after_tail_call[b] ? graph.arcs[adjacency.first_out[b]].to
                                           : uint32_t(GRAPH_EXIT))
            add_probe(&code, b);
        if (code)
            insert_on_link(code, graph, adjacency, map, a);
    }
    gsi_commit_edge_inserts();
    adjacency_free(&adjacency);
}
