#include "plugin/use/consistency.h"

#include "plugin/base/gcc.h"

namespace
{

/* Of the function's weight.  Probabilities are rounded, and peeling a loop guesses at its trips. */
const double tolerance = 0.05;
/* Token counts are in no balance, and would swamp a function of less weight.  */
const double least_weight = 1e5;

double value_of(profile_count count)
{
    return count.ipa().initialized_p() ? count.ipa().to_gcov_type() : 0;
}

double weight()
{
    double sum = 0;
    basic_block bb;
    FOR_EACH_BB_FN (bb, cfun)
        sum += value_of(bb->count);
    return sum;
}

/* By how much, in all, the blocks' counts differ from those of their arcs in, and out.  */
double imbalance()
{
    double sum = 0;
    basic_block bb;
    FOR_EACH_BB_FN (bb, cfun)
        for (vec<edge, va_gc> *arcs : {bb->preds, bb->succs}) {
            double flow = 0;
            for (edge e : arcs)
                flow += value_of(e->count());
            sum += vec_safe_is_empty(arcs) ? 0 : std::abs(flow - value_of(bb->count));
        }
    return sum;
}

} // namespace

consistency_check::consistency_check(bool applies)
    : m_applies(applies && flag_checking && cfun && cfun->curr_properties & PROP_cfg &&
                profile_status_for_fn(cfun) == PROFILE_READ)
{
    if (m_applies) {
        m_weight = weight();
        m_imbalance = imbalance();
    }
}

void consistency_check::finish(const char *pass) const
{
    /* Counts from a stale or a wrong profile may not add up to start with.  */
    if (!m_applies || m_weight < least_weight || m_imbalance > tolerance * m_weight)
        return;
    double added = (imbalance() - m_imbalance) / m_weight;
    if (added > tolerance)
        internal_error("arcprof: after %s, the counts are out of balance by %d%% of their sum",
                       pass, int(100 * added));
}
