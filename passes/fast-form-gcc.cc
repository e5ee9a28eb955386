#include "passes/fast-form-gcc.h"

gimple_seq end_with_test(gimple_seq code, tree_code comparison, tree a, tree b)
{
    gimple_seq_add_stmt(&code, gimple_build_cond(comparison, a, b, NULL_TREE, NULL_TREE));
    return code;
}

gimple *copy_statement(gimple *stmt)
{
    gimple *copy = gimple_copy(stmt);
    if (is_gimple_call(copy)) {
        gimple_set_vdef(copy, NULL_TREE);
        gimple_set_vuse(copy, NULL_TREE);
    }
    tree result = gimple_get_lhs(copy);
    if (result && TREE_CODE(result) == SSA_NAME)
        gimple_set_lhs(copy, make_ssa_name(TREE_TYPE(result), copy));
    return copy;
}

static void throw_alike(gimple *copy, gimple *stmt)
{
    if (int landing_pad = lookup_stmt_eh_lp(stmt))
        add_stmt_to_eh_lp(copy, landing_pad);
    for (edge e : gimple_bb(stmt)->succs) {
        gcc_assert(!(e->flags & EDGE_ABNORMAL));
        if (!(e->flags & EDGE_EH))
            continue;
        edge added = make_edge(gimple_bb(copy), e->dest, e->flags);
        added->probability = e->probability;
        for (gphi_iterator i = gsi_start_phis(e->dest); !gsi_end_p(i); gsi_next(&i))
            add_phi_arg(i.phi(), PHI_ARG_DEF_FROM_EDGE(i.phi(), e), added,
                        gimple_phi_arg_location_from_edge(i.phi(), e));
    }
}

void add_fast_form(gimple *stmt, gimple_seq test, gimple_seq fast, tree value,
                   profile_probability holds)
{
    gimple_seq_set_location(test, gimple_location(stmt));
    gimple_seq_set_location(fast, gimple_location(stmt));
    gimple *condition = gimple_seq_last_stmt(test), *last = gimple_seq_last_stmt(fast);
    gimple_stmt_iterator position = gsi_for_stmt(stmt);
    gsi_insert_seq_before(&position, test, GSI_SAME_STMT);
    edge to_general = split_block(gimple_bb(stmt), condition);
    edge from_general =
        stmt_ends_bb_p(stmt)
            ? single_pred_edge(split_edge(find_fallthru_edge(to_general->dest->succs)))
            : split_block(to_general->dest, stmt);
    to_general->flags = EDGE_FALSE_VALUE;
    to_general->probability = holds.invert();
    to_general->dest->count = to_general->count();

    basic_block special = create_empty_bb(to_general->src);
    add_bb_to_loop(special, to_general->src->loop_father);
    position = gsi_last_bb(special);
    gsi_insert_seq_after(&position, fast, GSI_NEW_STMT);
    make_edge(to_general->src, special, EDGE_TRUE_VALUE)->probability = holds;
    special->count = single_pred_edge(special)->count();
    edge from_special = make_edge(special, from_general->dest, EDGE_FALLTHRU);
    from_special->probability = from_general->probability;
    throw_alike(last, stmt);

    tree result = gimple_get_lhs(stmt);
    if (result && TREE_CODE(result) == SSA_NAME) {
        gphi *join = create_phi_node(result, from_general->dest);
        gimple_set_lhs(stmt, make_ssa_name(TREE_TYPE(result), stmt));
        update_stmt(stmt);
        add_phi_arg(join, gimple_get_lhs(stmt), from_general, UNKNOWN_LOCATION);
        add_phi_arg(join, value, from_special, UNKNOWN_LOCATION);
    }
}
