/* Aligning only the hottest blocks, and the functions that hold them.  GCC's pass that pads is
   steered by hiding counts from it: it leaves unaligned a block whose count is a precise zero.  */
#include "passes/passes.h"
#include "plugin/counted-flow.h"
#include "plugin/light.h"

namespace
{

/* Padding is worth its room in the cache before a block with this share of the profile.  */
const double least_aligned_weight = 3e-4;

bool chooses_alignment()
{
    return lays_out_blocks() || (arguments.use && !(arguments.disabled & FEATURE_LAYOUT) &&
                                 flag_reorder_blocks && hardly_ran(current_function_decl));
}

bool is_worth_aligning(basic_block bb)
{
    return executions(bb->count) >= least_aligned_weight * profile_weight();
}

} // namespace

bool leaves_function_unaligned()
{
    if (!chooses_alignment())
        return false;
    basic_block bb;
    FOR_EACH_BB_FN (bb, cfun)
        if (is_worth_aligning(bb))
            return false;
    return true;
}

unsigned hide_blocks_not_to_align()
{
    const gcc_options &set = global_options_set;
    if (!chooses_alignment())
        return 0;
    /* GCC adds nothing to an alignment that it takes for the user's.  */
    if (leaves_function_unaligned() && !set.x_str_align_functions && !set.x_flag_align_functions)
        DECL_USER_ALIGN(current_function_decl) = 1;
    if (set.x_str_align_loops || set.x_str_align_jumps || set.x_str_align_labels)
        return 0;
    save_counts();
    basic_block bb;
    FOR_EACH_BB_FN (bb, cfun)
        if (!is_worth_aligning(bb))
            bb->count = profile_count::zero();
    return 0;
}
