/* Aligning only the hottest blocks, and the functions that hold them.  GCC's pass that pads is
   steered by hiding counts from it: it leaves unaligned a block whose count is a precise zero.  */
#include "passes/layout/align-gcc.h"

#include "passes/layout/layout-gcc.h"
#include "plugin/base/arguments.h"
#include "plugin/use/counted-flow.h"
#include "plugin/use/database.h"
#include "plugin/use/light.h"

namespace
{

/* Padding is worth its room in the cache before a block with this share of the profile.  */
const double least_aligned_weight = 3e-4;

bool pays_to_align(basic_block bb)
{
    return executions(bb->count) >= least_aligned_weight * profile_weight();
}

bool leaves_function_unaligned()
{
    basic_block bb;
    FOR_EACH_BB_FN (bb, cfun)
        if (pays_to_align(bb))
            return false;
    return true;
}

} // namespace

bool chooses_alignment()
{
    return lays_out_blocks() ||
           (arguments.use && flag_reorder_blocks && hardly_ran(current_function_decl));
}

bool aligns_tight_loops(bool would_run, bool ours_runs)
{
    return would_run && !(ours_runs && leaves_function_unaligned());
}

unsigned hide_blocks_not_to_align()
{
    const gcc_options &set = global_options_set;
    /* GCC adds nothing to an alignment that it takes for the user's.  */
    if (leaves_function_unaligned() && !set.x_str_align_functions && !set.x_flag_align_functions)
        DECL_USER_ALIGN(current_function_decl) = 1;
    if (set.x_str_align_loops || set.x_str_align_jumps || set.x_str_align_labels)
        return 0;
    save_counts();
    basic_block bb;
    FOR_EACH_BB_FN (bb, cfun)
        if (!pays_to_align(bb))
            bb->count = profile_count::zero();
    return 0;
}
