#include "plugin/use/count-repairs.h"

#include "plugin/base/arguments.h"
#include "plugin/base/functions.h"
#include "plugin/use/apply-counts.h"
#include "plugin/use/untrained.h"

namespace
{

/* GCC's counts have 61 bits, and it adds them without a check.  */
const gcov_type greatest_count = gcov_type(1) << 50;
/* Times the greatest count of the profile.  Matching and inference may go a little past that.  */
const gcov_type greatest_excess = 4;

void cap(profile_count &count, gcov_type greatest)
{
    profile_count limit = profile_count::from_gcov_type(greatest, ADJUSTED);
    if (count.ipa_p() && count.ipa() > limit)
        count = limit;
}

void cap_blocks(gcov_type greatest)
{
    basic_block bb;
    FOR_ALL_BB_FN (bb, cfun)
        cap(bb->count, greatest);
    update_max_bb_count();
}

void weigh_computed_jump(basic_block bb, const std::vector<bool> &trained)
{
    std::vector<gcov_type> arrivals;
    gcov_type total = 0;
    for (edge e : bb->succs) {
        profile_count count = e->dest->count;
        for (edge other : e->dest->preds)
            if (!(other->flags & EDGE_ABNORMAL))
                count -= other->count();
        bool ran = trained[e->dest->index] && count.ipa().nonzero_p();
        arrivals.push_back(ran ? count.ipa().to_gcov_type() : 0);
        total = MIN(total + arrivals.back(), gcov_type(profile_count::max_count));
    }
    for (unsigned i = 0; i < arrivals.size(); i++)
        EDGE_SUCC(bb, i)->probability = (total ? probability_of_counts(arrivals[i], total)
                                               : probability_of_counts(1, arrivals.size()))
                                            .guessed();
}

} // namespace

/* Inlining multiplies a callee's counts by its caller's.  If they are of different workloads, the
   product knows no bound.  */
unsigned cap_counts()
{
    if (profile_status_for_fn(cfun) == PROFILE_READ)
        cap_blocks(greatest_count);
    return 0;
}

/* Splitting a function scales the part by a ratio of counts, which has no bound if they do not add
   up.  GCC then multiplies each count by its block's time, and crashes if the sum overflows.  */
unsigned cap_counts_of_parts()
{
    if (!arguments.use || !profile_info)
        return 0;
    gcov_type greatest = greatest_excess * profile_info->sum_max;
    for (cgraph_node *node : functions_with_bodies()) {
        if (!node->split_part)
            continue;
        function_scope scope(node);
        cap_blocks(greatest);
        cap(node->count, greatest);
        for (cgraph_edge *call : {node->callees, node->indirect_calls})
            for (; call; call = call->next_callee)
                cap(call->count, greatest);
    }
    return 0;
}

/* Expansion to RTL makes the arcs of a computed goto anew, all equally likely.  The counts of their
   targets still say how it went.  */
unsigned weigh_computed_jumps()
{
    if (!arguments.use || profile_status_for_fn(cfun) != PROFILE_READ || !forced_labels)
        return 0;
    std::vector<basic_block> jumps;
    basic_block bb;
    FOR_EACH_BB_FN (bb, cfun)
        if (computed_jump_p(BB_END(bb))) {
            jumps.push_back(bb);
            for (edge e : bb->succs)
                e->probability = profile_probability::guessed_never();
        }
    std::vector<bool> trained = find_trained_blocks();
    for (basic_block jump : jumps)
        weigh_computed_jump(jump, trained);
    return 0;
}
