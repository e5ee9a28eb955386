/* Putting right what GCC's own passes do to counts.  */
#include "plugin/annotate.h"
#include "plugin/untrained.h"

namespace
{

/* GCC's counts have 61 bits, and it adds them without a check.  */
const gcov_type greatest_count = gcov_type(1) << 50;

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
    if (profile_status_for_fn(cfun) != PROFILE_READ)
        return 0;
    profile_count cap = profile_count::from_gcov_type(greatest_count, ADJUSTED);
    basic_block bb;
    FOR_ALL_BB_FN (bb, cfun)
        if (bb->count.ipa_p() && bb->count.ipa() > cap)
            bb->count = cap;
    update_max_bb_count();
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
