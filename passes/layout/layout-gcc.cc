/* Block layout, in place of GCC's.  It comes after register allocation and the prologue, when the
   instructions and their sizes are known.  */
#include "passes/layout/layout-gcc.h"

#include "plugin/base/explain.h"
#include "plugin/base/ir.h"
#include "plugin/legality/legality.h"
#include "plugin/use/counted-flow.h"
#include "plugin/use/database.h"

extern "C" {
#include "passes/layout/layout.h"
#include "profdb/graph/graph.h"
}

namespace
{

/* A copy may itself end in a jump that is worth saving.  */
const unsigned copying_rounds = 2;
/* Of the profile's weight.  A search takes a twentieth of a function's compile, for a few percent
   of its jumps.  */
const double least_searched_weight = 1e-4;

/* A computed goto has its own pass; and each copy would have an edge to every label.  The size of
   assembly is not known.  */
bool is_copyable(basic_block bb)
{
    rtx_insn *insn;
    FOR_BB_INSNS (bb, insn)
        if (is_assembly(insn))
            return false;
    return EDGE_COUNT(bb->succs) <= 2 && !obstacle_to_copying(bb);
}

jump_kind kind_of(edge e)
{
    rtx_insn *last = BB_END(e->src);
    if (e->flags & EDGE_COMPLEX)
        return JUMP_FIXED;
    if (!JUMP_P(last))
        return JUMP_ALWAYS;
    bool can_fall = e->flags & EDGE_FALLTHRU ||
                    (any_condjump_p(last) &&
                     reversed_comparison_code(XEXP(SET_SRC(pc_set(last)), 0), last) != UNKNOWN);
    return can_fall ? JUMP_CONDITIONAL : JUMP_FIXED;
}

/* The blocks of the hot or the cold part, in their present order.  */
class part
{
  public:
    explicit part(int partition)
    {
        std::vector<uint32_t> numbers(last_basic_block_for_fn(cfun), GRAPH_NONE);
        basic_block bb;
        FOR_EACH_BB_FN (bb, cfun)
            if (BB_PARTITION(bb) == partition) {
                numbers[bb->index] = blocks.size();
                order.push_back(blocks.size());
                blocks.push_back(bb);
                m_sizes.push_back(block_bytes(bb));
                counts.push_back(executions(bb->count));
            }
        for (uint32_t b = 0; b < blocks.size(); b++)
            for (edge e : blocks[b]->succs)
                if (numbers[e->dest->index] != GRAPH_NONE)
                    m_jumps.push_back({b, numbers[e->dest->index],
                                       counts[b] * estimated_probability(e), kind_of(e)});
        problem = {uint32_t(blocks.size()), uint32_t(m_jumps.size()), m_sizes.data(),
                   m_jumps.data(), least_searched_weight * profile_weight()};
    }
    part(const part &) = delete;

    layout_problem problem;
    std::vector<basic_block> blocks;
    std::vector<double> counts;
    std::vector<uint32_t> order;

  private:
    std::vector<uint32_t> m_sizes;
    std::vector<jump> m_jumps;
};

/* The part that holds the entry comes first, and the two never mix.  */
void order_blocks(bool explains)
{
    /* Only in this form may blocks move with no change to their jumps.  */
    gcc_assert(current_ir_type() == IR_RTL_CFGLAYOUT);
    basic_block last = ENTRY_BLOCK_PTR_FOR_FN(cfun);
    int first_partition = BB_PARTITION(last->next_bb);
    for (int partition :
         {first_partition, first_partition ^ (BB_HOT_PARTITION | BB_COLD_PARTITION)}) {
        part part(partition);
        if (part.blocks.empty())
            continue;
        double before = layout_score(&part.problem, part.order.data());
        layout_blocks(&part.problem, part.order.data());
        double after = layout_score(&part.problem, part.order.data());
        if (explains && partition == first_partition && after > before)
            explain(DECL_SOURCE_LOCATION(current_function_decl),
                    "laid out %u blocks of '%s' (score %.0f, from %.0f)", part.problem.n_blocks,
                    display_name(current_function_decl).c_str(), after, before);
        for (uint32_t b : part.order)
            last = static_cast<basic_block>(last->aux = part.blocks[b]);
    }
    last->aux = nullptr;
    ENTRY_BLOCK_PTR_FOR_FN(cfun)->aux = nullptr;
    relink_block_chain(true);
}

/* An earlier copy may have moved an arc of this one; then it is left unmade.  */
bool make_copy(const part &hot, const layout_copy &copy)
{
    basic_block last = hot.blocks[copy.after];
    for (uint32_t p = copy.start; p < copy.start + copy.length; p++)
        if (!find_edge(p == copy.start ? last : hot.blocks[p - 1], hot.blocks[p]))
            return false;
    explain(block_location(hot.blocks[copy.start]), "copied %u bytes to save %.0f jumps", copy.size,
            copy.saved);
    for (uint32_t p = copy.start; p < copy.start + copy.length; p++) {
        basic_block original = hot.blocks[p];
        last = duplicate_block(original, find_edge(last, original), last);
        BB_COPY_PARTITION(last, original);
    }
    return true;
}

bool copy_jump_targets()
{
    if (!can_join_trips())
        return false;
    part hot(BB_PARTITION(ENTRY_BLOCK_PTR_FOR_FN(cfun)->next_bb));
    std::unique_ptr<bool[]> copyable(new bool[hot.blocks.size()]);
    std::transform(hot.blocks.begin(), hot.blocks.end(), copyable.get(), is_copyable);
    std::vector<layout_copy> copies(hot.blocks.size());
    copies.resize(layout_find_copies(&hot.problem, hot.order.data(), hot.counts.data(),
                                     copyable.get(), effective_weight(), copies.data()));
    return std::count_if(copies.begin(), copies.end(),
                         [&](const layout_copy &copy) { return make_copy(hot, copy); });
}

} // namespace

bool lays_out_blocks()
{
    return has_counts_for_speed() && flag_reorder_blocks &&
           !global_options_set.x_flag_reorder_blocks_algorithm && !targetm.cannot_modify_jumps_p();
}

unsigned lay_out_blocks()
{
    gcc_assert(epilogue_completed && !crtl->bb_reorder_complete);
    cfg_layout_initialize(CLEANUP_EXPENSIVE);
    order_blocks(true);
    for (unsigned round = 0; round < copying_rounds && copy_jump_targets(); round++) {
        delete_unreachable_blocks();
        order_blocks(false);
    }
    crtl->bb_reorder_complete = true;
    cleanup_cfg(CLEANUP_EXPENSIVE | CLEANUP_NO_PARTITIONING);

    basic_block bb;
    FOR_EACH_BB_FN (bb, cfun)
        bb->aux = bb->next_bb == EXIT_BLOCK_PTR_FOR_FN(cfun) ? nullptr : bb->next_bb;
    cfg_layout_finalize();
    FOR_EACH_BB_FN (bb, cfun)
        df_recompute_luids(bb);
    return 0;
}
