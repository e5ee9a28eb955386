/* This errs towards finding a tail call: whether the callee may use the caller's frame is known
   only after inlining.  */
#include "plugin/base/tail-calls.h"

#include "plugin/base/ir.h"

/* Whether STMT makes no code: at most it gives VALUE another name.  */
static bool passes_on(gimple *stmt, tree *value)
{
    if (is_bookkeeping(stmt) || is_a<glabel *>(stmt))
        return true;
    if (!*value || !(gimple_assign_ssa_name_copy_p(stmt) || gimple_assign_cast_p(stmt)) ||
        gimple_assign_rhs1(stmt) != *value)
        return false;
    tree copy = gimple_assign_lhs(stmt);
    if (TYPE_MODE(TREE_TYPE(copy)) != TYPE_MODE(TREE_TYPE(*value)))
        return false;
    *value = copy;
    return true;
}

static tree through_phis(edge arc, tree value)
{
    for (gphi_iterator i = gsi_start_phis(arc->dest); value && !gsi_end_p(i); gsi_next(&i))
        if (PHI_ARG_DEF_FROM_EDGE(i.phi(), arc) == value)
            return gimple_phi_result(i.phi());
    return value;
}

static bool only_returns_after(gcall *call)
{
    tree value = gimple_call_lhs(call);
    gimple_stmt_iterator i = gsi_for_stmt(call);
    gsi_next(&i);
    /* The bound ends the walk in an empty, endless loop.  */
    for (int steps = n_basic_blocks_for_fn(cfun); steps > 0; steps--) {
        for (; !gsi_end_p(i); gsi_next(&i)) {
            if (const greturn *exit = dyn_cast<greturn *>(gsi_stmt(i)))
                return !gimple_return_retval(exit) || gimple_return_retval(exit) == value;
            if (!passes_on(gsi_stmt(i), &value))
                return false;
        }
        if (!single_succ_p(gsi_bb(i)))
            return false;
        edge next = single_succ_edge(gsi_bb(i));
        value = through_phis(next, value);
        i = gsi_start_bb(next->dest);
    }
    return false;
}

bool must_be_tail_call(gimple *stmt)
{
    return is_gimple_call(stmt) && gimple_call_must_tail_p(as_a<gcall *>(stmt));
}

gcall *find_tail_call(basic_block bb)
{
    if (bb->index < NUM_FIXED_BLOCKS)
        return nullptr;
    gcall *call = nullptr;
    for (gimple_stmt_iterator i = gsi_last_bb(bb); !call && !gsi_end_p(i); gsi_prev(&i))
        call = dyn_cast<gcall *>(gsi_stmt(i));
    if (!call || must_be_tail_call(call))
        return call;
    bool is_allowed = flag_optimize_sibling_calls && optimize && !cfun->calls_setjmp &&
                      !cfun->calls_alloca && !cfun->has_nonlocal_label && single_succ_p(bb);
    return is_allowed && !gimple_call_internal_p(call) &&
                   (gimple_call_tail_p(call) || only_returns_after(call))
               ? call
               : nullptr;
}
