/* Steering GCC's pass that splits functions, by hiding counts from it: a block whose count is a
   precise zero goes to the cold part.  That pass also repairs jumps and landing pads, with code
   that a plugin cannot call.  */
#include "passes/split/split-gcc.h"

#include "plugin/base/arguments.h"
#include "plugin/base/explain.h"
#include "plugin/base/ir.h"
#include "plugin/legality/legality.h"
#include "plugin/use/counted-flow.h"
#include "plugin/use/database.h"
#include "plugin/use/untrained.h"

extern "C" {
#include "passes/split/split.h"
#include "profdb/graph/graph.h"
}

static bool has_one_section()
{
    return arguments.use && (is_untrained(current_function_decl) || obstacle_to_splitting());
}

bool splits_function()
{
    tree decl = current_function_decl;
    /* GDB cannot read a split main from an LTO link.  */
    return has_counts() && flag_reorder_blocks_and_partition && !has_one_section() &&
           optimize_function_for_speed_p(cfun) && !(in_lto_p && MAIN_NAME_P(DECL_NAME(decl)));
}

/* GCC would leave inline and template functions whole.  */
bool partitions_function(bool would_run, bool ours_runs)
{
    return ours_runs || (would_run && !has_one_section());
}

unsigned hide_cold_blocks()
{
    gcc_assert(!crtl->has_bb_partition);
    counted_flow flow;
    /* In a function that was entered once or twice, the counts of the way in are rounded away.  */
    for (uint32_t a = 0; a < flow.graph.n_arcs; a++)
        if (is_possible(flow.map.arcs[a]->probability))
            flow.graph.arcs[a].count = count_add(flow.graph.arcs[a].count, 1);
    std::unique_ptr<bool[]> cold(new bool[flow.graph.n_blocks]);
    split_choose(&flow.graph, profile_weight(), cold.get());
    save_counts();
    unsigned n_cold = 0, n_rare = 0;
    for (uint32_t b = GRAPH_FIRST_BLOCK; b < flow.graph.n_blocks; b++) {
        /* GCC would split off all that lies behind it.  */
        if (!cold[b] && !flow.graph.blocks[b].count)
            flow.map.blocks[b]->count = profile_count::from_gcov_type(1, ADJUSTED);
        if (!cold[b])
            continue;
        flow.map.blocks[b]->count = profile_count::zero();
        n_cold++;
        n_rare += flow.graph.blocks[b].count > 0;
    }
    if (n_cold)
        explain(DECL_SOURCE_LOCATION(current_function_decl),
                "split %u of %u blocks off '%s' (%u ran rarely, and the others never)", n_cold,
                flow.graph.n_blocks - GRAPH_FIRST_BLOCK,
                display_name(current_function_decl).c_str(), n_rare);
    return 0;
}
