#include "plugin/use/guesses.h"

#include "plugin/base/ir.h"

namespace
{

/* Of a loop's trips, the share that one is taken to be.  A loop that matters makes many.  */
const double one_trip = 1.0 / 32;

/* What VALUE adds a constant to, or null.  */
tree base_of_step(tree value)
{
    gassign *sum =
        TREE_CODE(value) == SSA_NAME ? dyn_cast<gassign *>(SSA_NAME_DEF_STMT(value)) : nullptr;
    bool is_step = sum && (gimple_assign_rhs_code(sum) == PLUS_EXPR ||
                           gimple_assign_rhs_code(sum) == POINTER_PLUS_EXPR);
    return is_step && TREE_CODE(gimple_assign_rhs2(sum)) == INTEGER_CST ? gimple_assign_rhs1(sum)
                                                                        : NULL_TREE;
}

/* The loop on each of whose trips VALUE moves by a constant, or null.  */
class loop *counted_by(tree value)
{
    if (tree base = base_of_step(value))
        value = base;
    gphi *phi = TREE_CODE(value) == SSA_NAME ? dyn_cast<gphi *>(SSA_NAME_DEF_STMT(value)) : nullptr;
    class loop *loop = phi ? gimple_bb(phi)->loop_father : nullptr;
    if (!loop || loop->header != gimple_bb(phi))
        return nullptr;
    for (edge e : loop->header->preds)
        if (flow_bb_inside_loop_p(loop, e->src) &&
            base_of_step(PHI_ARG_DEF_FROM_EDGE(phi, e)) != value)
            return nullptr;
    return loop;
}

bool picks_one_trip(basic_block bb, tree counter, tree other)
{
    class loop *loop = counted_by(counter);
    if (!loop || !flow_bb_inside_loop_p(loop, bb) || loop_exits_from_bb_p(loop, bb))
        return false;
    basic_block home = TREE_CODE(other) == SSA_NAME ? gimple_bb(SSA_NAME_DEF_STMT(other)) : nullptr;
    return !home || !flow_bb_inside_loop_p(loop, home);
}

} // namespace

/* GCC may give even odds to a test for a loop's first or last trip.  */
double guessed_probability(edge arc)
{
    double estimate = estimated_probability(arc);
    gcond *test = arc->src->index < NUM_FIXED_BLOCKS
                      ? nullptr
                      : safe_dyn_cast<gcond *>(gsi_stmt(gsi_last_nondebug_bb(arc->src)));
    if (!test || (gimple_cond_code(test) != EQ_EXPR && gimple_cond_code(test) != NE_EXPR))
        return estimate;
    tree a = gimple_cond_lhs(test), b = gimple_cond_rhs(test);
    if (!picks_one_trip(arc->src, a, b) && !picks_one_trip(arc->src, b, a))
        return estimate;
    bool if_equal = (gimple_cond_code(test) == EQ_EXPR) == bool(arc->flags & EDGE_TRUE_VALUE);
    return if_equal ? MIN(estimate, one_trip) : MAX(estimate, 1 - one_trip);
}
