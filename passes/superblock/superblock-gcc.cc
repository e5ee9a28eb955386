/* Making the copies that superblock.c plans.  The scalar passes that follow simplify them.  */
#include "passes/superblock/superblock-gcc.h"

#include "plugin/base/arguments.h"
#include "plugin/base/explain.h"
#include "plugin/base/ir.h"
#include "plugin/legality/legality.h"
#include "plugin/legality/warnings.h"
#include "plugin/use/counted-flow.h"
#include "plugin/use/database.h"

extern "C" {
#include "passes/superblock/superblock.h"
#include "plugin/base/options.h"
#include "profdb/graph/graph.h"
#include "profdb/graph/trace-selection.h"
}

#include <tree-scalar-evolution.h>
#include <tree-ssa-loop.h>
#include <tree-ssa-loop-niter.h>
#include <tree-ssa.h>

namespace
{

block_facts examine(basic_block bb, uint32_t *size)
{
    block_facts facts = {obstacle_to_copying(bb), 0, false, false};
    for (gphi_iterator i = gsi_start_phis(bb); !gsi_end_p(i); gsi_next(&i))
        facts.merged += !virtual_operand_p(gimple_phi_result(i.phi()));
    for (gimple_stmt_iterator i = gsi_start_bb(bb); !gsi_end_p(i); gsi_next(&i))
        *size += estimate_num_insns(gsi_stmt(i), &eni_size_weights);
    return facts;
}

/* If it can count the trips, it needs no test between the copies, and so does better.  But it wants
   twice as many trips as it would make copies.  */
bool suits_gcc_unroller(class loop *loop)
{
    if (expected_loop_iterations(loop) < 2U * param_max_unroll_times)
        return false;
    auto_vec<edge> exits = get_loop_exit_edges(loop);
    return std::any_of(exits.begin(), exits.end(), [&](edge exit) {
        tree_niter_desc trips;
        return number_of_iterations_exit(loop, exit, &trips, false);
    });
}

void examine_loop(class loop *loop, block_facts *facts)
{
    if (loop->inner || loop->unroll || !can_join_trips() || !executions(loop->header->count))
        return;
    facts->may_peel = flag_peel_loops || !global_options_set.x_flag_peel_loops;
    facts->may_unroll = flag_unroll_loops && !suits_gcc_unroller(loop);
}

std::vector<block_facts> examine(counted_flow &flow)
{
    std::vector<block_facts> facts(flow.graph.n_blocks, {"it holds no code", 0, false, false});
    for (uint32_t b = GRAPH_FIRST_BLOCK; b < flow.graph.n_blocks; b++) {
        basic_block bb = flow.map.blocks[b];
        facts[b] = examine(bb, &flow.graph.blocks[b].size);
        if (bb->loop_father->header == bb)
            examine_loop(bb->loop_father, &facts[b]);
    }
    for (uint32_t a = 1; a < flow.graph.n_arcs; a++)
        if (!can_redirect(flow.map.arcs[a]))
            flow.graph.arcs[a].flags |= ARC_UNSPLITTABLE;
    return facts;
}

void explain_path(const copied_path &path, basic_block first)
{
    static const char *const deeds[] = {"duplicated a trace's tail", "expanded a branch's target",
                                        "peeled a loop", "unrolled a loop"};
    explain(block_location(first), "%s (%u blocks, %" PRIu64 " instructions, %" PRIu64 " times)",
            deeds[path.kind], path.length, path.size, path.count);
}

/* Appends the copies to BLOCKS.  */
void copy_path(const copied_path &path, const uint32_t *originals, std::vector<basic_block> &blocks)
{
    size_t first = blocks.size();
    /* All before any arc moves, as an unrolled loop's last block is among the originals.  */
    for (uint32_t i = 0; i < path.length; i++) {
        basic_block copy =
            duplicate_block(blocks[originals[i]], nullptr, i ? blocks.back() : blocks[path.after]);
        add_phi_args_after_copy(&copy, 1, nullptr);
        blocks.push_back(copy);
        /* A trace may join arms that no run takes together.  */
        for (gimple_stmt_iterator k = gsi_start_bb(copy); !gsi_end_p(k); gsi_next(&k))
            silence(gsi_stmt(k));
    }
    for (uint32_t i = 0; i < path.length; i++) {
        basic_block original = blocks[originals[i]], copy = blocks[first + i];
        edge way_in = find_edge(blocks[i ? first + i - 1 : path.after], original);
        gcc_assert(way_in && !(way_in->flags & EDGE_COMPLEX));
        profile_count flow = way_in->count();
        if (i == 0 && path.share < 1)
            flow = flow.apply_probability(probability_of(path.share));
        copy->count = original->count < flow ? original->count : flow;
        original->count -= copy->count;
        flush_pending_stmts(redirect_edge_and_branch(way_in, copy));
    }
}

} // namespace

bool forms_superblocks()
{
    return has_counts_for_speed() && flag_tracer;
}

unsigned form_superblocks()
{
    loop_optimizer_init(LOOPS_NORMAL | LOOPS_HAVE_RECORDED_EXITS);
    scev_initialize();
    counted_flow flow;
    std::vector<block_facts> facts = examine(flow);
    scev_finalize();
    loop_optimizer_finalize();

    superblock_plan plan;
    superblocks_plan(&plan, &flow.graph, facts.data(),
                     options_trace_limits(&arguments, profile_weight()), effective_weight());
    std::vector<basic_block> &blocks = flow.map.blocks;
    for (uint32_t i = 0; i < plan.n_kept; i++)
        explain_missed(block_location(blocks[plan.kept[i].block]),
                       "not duplicating a block of a trace: %s (%" PRIu64 " times)",
                       plan.kept[i].reason, flow.graph.blocks[plan.kept[i].block].count);
    if (plan.n_paths) {
        free_dominance_info(CDI_DOMINATORS);
        loops_state_set(LOOPS_NEED_FIXUP);
    }
    initialize_original_copy_tables();
    const uint32_t *originals = plan.originals;
    for (uint32_t i = 0; i < plan.n_paths; originals += plan.paths[i++].length) {
        explain_path(plan.paths[i], blocks[*originals]);
        copy_path(plan.paths[i], originals, blocks);
    }
    free_original_copy_tables();
    superblocks_free(&plan);
    /* The loop analysis has added blocks, even if nothing was copied.  */
    return TODO_cleanup_cfg | TODO_update_ssa;
}
