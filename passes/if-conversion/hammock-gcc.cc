#include "passes/if-conversion/hammock-gcc.h"

#include "plugin/base/ir.h"
#include "plugin/legality/legality.h"

namespace
{

bool read_arm(hammock &hammock, unsigned arm)
{
    basic_block bb = hammock.out_of_test[arm]->dest;
    hammock.into_join[arm] = hammock.out_of_test[arm];
    if (!single_pred_p(bb))
        return true;
    if (!single_succ_p(bb) || !gimple_seq_empty_p(phi_nodes(bb)) ||
        single_succ_edge(bb)->flags & EDGE_COMPLEX)
        return false;
    hammock.into_join[arm] = single_succ_edge(bb);
    for (gimple_stmt_iterator i = gsi_start_bb(bb); !gsi_end_p(i); gsi_next(&i)) {
        gassign *assign = dyn_cast<gassign *>(gsi_stmt(i));
        if (assign && can_speculate(assign))
            hammock.code[arm].push_back(assign);
        else if (!is_gimple_debug(gsi_stmt(i)) && gimple_code(gsi_stmt(i)) != GIMPLE_PREDICT)
            return false;
    }
    return true;
}

/* One of two constants that is then tested is better left to jump threading.  */
bool is_flag(const hammock &hammock, gphi *value)
{
    if (TREE_CODE(hammock.argument(value, 0)) == SSA_NAME ||
        TREE_CODE(hammock.argument(value, 1)) == SSA_NAME)
        return false;
    use_operand_p use;
    imm_use_iterator i;
    FOR_EACH_IMM_USE_FAST (use, i, gimple_phi_result(value))
        if (is_ctrl_stmt(USE_STMT(use)) || is_a<gphi *>(USE_STMT(use)))
            return true;
    return TREE_CODE(TREE_TYPE(gimple_phi_result(value))) == BOOLEAN_TYPE;
}

bool can_select(const hammock &hammock, gphi *value)
{
    tree type = TREE_TYPE(gimple_phi_result(value));
    tree compared = TREE_TYPE(gimple_cond_lhs(hammock.test));
    /* A mask comes only from comparing values of the same kind.  */
    return (is_integer(type) ? is_integer(compared) || is_real(compared)
                             : is_real(type) && TYPE_MODE(type) == TYPE_MODE(compared)) &&
           can_conditionally_move_p(is_real(type) ? TYPE_MODE(type) : word_mode) &&
           can_use_anywhere(gimple_phi_result(value)) &&
           can_use_anywhere(hammock.argument(value, 0)) &&
           can_use_anywhere(hammock.argument(value, 1)) && !is_flag(hammock, value);
}

/* GCC takes it that no statement overflows, and would learn false bounds from one that now may. */
void make_wrap(gassign *stmt)
{
    tree result = gimple_assign_lhs(stmt), type = TREE_TYPE(result);
    tree_code code = gimple_assign_rhs_code(stmt);
    if (!may_overflow(code) || is_real(type) || (INTEGRAL_TYPE_P(type) && TYPE_UNSIGNED(type)))
        return;
    tree wrapping = build_nonstandard_integer_type(TYPE_PRECISION(type), true);
    gimple_seq seq = nullptr;
    tree a = gimple_convert(&seq, wrapping, gimple_assign_rhs1(stmt));
    tree value =
        code == NEGATE_EXPR
            ? gimple_build(&seq, code, wrapping, a)
            : gimple_build(&seq,
                           code == POINTER_PLUS_EXPR   ? PLUS_EXPR
                           : code == POINTER_DIFF_EXPR ? MINUS_EXPR
                                                       : code,
                           wrapping, a, gimple_convert(&seq, wrapping, gimple_assign_rhs2(stmt)));
    gimple_seq_set_location(seq, gimple_location(stmt));
    gimple_stmt_iterator position = gsi_for_stmt(stmt);
    gsi_insert_seq_before(&position, seq, GSI_SAME_STMT);
    gimple_assign_set_rhs_with_ops(&position, NOP_EXPR, value);
    update_stmt(gsi_stmt(position));
}

void empty_arm(const hammock &hammock, unsigned arm)
{
    if (hammock.into_join[arm] == hammock.out_of_test[arm])
        return;
    /* What is known of a value in an arm holds only there.  */
    for (gassign *stmt : hammock.code[arm])
        reset_flow_sensitive_info(gimple_assign_lhs(stmt));
    gimple_stmt_iterator test = gsi_for_stmt(hammock.test);
    for (gimple_stmt_iterator i = gsi_start_bb(hammock.into_join[arm]->src); !gsi_end_p(i);)
        if (is_gimple_assign(gsi_stmt(i)))
            gsi_move_before(&i, &test);
        else
            gsi_remove(&i, true);
    std::for_each(hammock.code[arm].begin(), hammock.code[arm].end(), make_wrap);
}

} // namespace

bool find_hammock(basic_block bb, hammock &hammock)
{
    hammock.test = safe_dyn_cast<gcond *>(gsi_stmt(gsi_last_bb(bb)));
    if (!hammock.test || !can_remove_branch(hammock.test))
        return false;
    extract_true_false_edges_from_block(bb, &hammock.out_of_test[0], &hammock.out_of_test[1]);
    if (!read_arm(hammock, 0) || !read_arm(hammock, 1))
        return false;
    basic_block join = hammock.into_join[0]->dest;
    if (join != hammock.into_join[1]->dest || join == join->loop_father->header)
        return false;
    for (gphi_iterator i = gsi_start_phis(join); !gsi_end_p(i); gsi_next(&i)) {
        if (operand_equal_for_phi_arg_p(hammock.argument(i.phi(), 0), hammock.argument(i.phi(), 1)))
            continue;
        if (!can_select(hammock, i.phi()))
            return false;
        hammock.values.push_back(i.phi());
    }
    return !hammock.values.empty();
}

void convert_hammock(const hammock &hammock)
{
    gcc_assert(hammock.into_join[0]->dest == hammock.into_join[1]->dest);
    empty_arm(hammock, 0);
    empty_arm(hammock, 1);
    gimple_seq seq = nullptr;
    for (gphi *value : hammock.values) {
        tree picked = make_ssa_name(TREE_TYPE(gimple_phi_result(value)));
        tree condition = select_condition(&seq, hammock.test);
        gimple_seq_add_stmt(&seq, gimple_build_assign(picked, COND_EXPR, condition,
                                                      unshare_expr(hammock.argument(value, 0)),
                                                      unshare_expr(hammock.argument(value, 1))));
        for (edge e : hammock.into_join)
            SET_USE(PHI_ARG_DEF_PTR_FROM_EDGE(value, e), picked);
    }
    gimple_seq_set_location(seq, gimple_location(hammock.test));
    gimple_stmt_iterator position = gsi_for_stmt(hammock.test);
    gsi_insert_seq_before(&position, seq, GSI_SAME_STMT);
    gimple_cond_make_true(hammock.test);
    update_stmt(hammock.test);
    hammock.out_of_test[0]->probability = profile_probability::always();
    hammock.out_of_test[1]->probability = profile_probability::never();
    if (hammock.into_join[0] != hammock.out_of_test[0])
        hammock.into_join[0]->src->count = gimple_bb(hammock.test)->count;
}
