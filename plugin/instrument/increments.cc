#include "plugin/instrument/increments.h"

#include "plugin/base/target.h"
#include "plugin/instrument/counters.h"

gimple_seq build_increment(tree counter, tree amount)
{
    counter = unshare_expr(counter);
    TREE_THIS_VOLATILE(counter) = TREE_SIDE_EFFECTS(counter) = 1;
    tree before = make_ssa_name(uint64_type_node), after = make_ssa_name(uint64_type_node);
    gimple_seq code = nullptr;
    gimple_seq_add_stmt_without_update(&code, gimple_build_assign(before, counter));
    gimple_seq_add_stmt_without_update(&code,
                                       gimple_build_assign(after, PLUS_EXPR, before, amount));
    gimple_seq_add_stmt_without_update(&code, gimple_build_assign(unshare_expr(counter), after));
    return code;
}

/* The assignment in BB that defines VALUE for one use alone, or null.  */
static gassign *sole_source(tree value, basic_block bb)
{
    if (TREE_CODE(value) != SSA_NAME || !has_single_use(value))
        return nullptr;
    gassign *source = dyn_cast<gassign *>(SSA_NAME_DEF_STMT(value));
    return source && gimple_bb(source) == bb ? source : nullptr;
}

bool match_increment(gimple *stmt, increment *found)
{
    if (!gimple_assign_single_p(stmt) || !counters_in(gimple_assign_lhs(stmt)))
        return false;
    found->store = as_a<gassign *>(stmt);
    found->counter = gimple_assign_lhs(stmt);
    found->add = sole_source(gimple_assign_rhs1(stmt), gimple_bb(stmt));
    if (!found->add || gimple_assign_rhs_code(found->add) != PLUS_EXPR)
        return false;
    for (unsigned side = 1; side <= 2; side++) {
        found->load = sole_source(gimple_op(found->add, side), gimple_bb(stmt));
        found->amount = gimple_op(found->add, 3 - side);
        if (found->load && gimple_assign_single_p(found->load) &&
            operand_equal_p(gimple_assign_rhs1(found->load), found->counter,
                            OEP_MATCH_SIDE_EFFECTS))
            return true;
    }
    return false;
}

void delete_load_and_add(const increment &increment)
{
    for (gassign *part : {increment.add, increment.load}) {
        gimple_stmt_iterator position = gsi_for_stmt(part);
        gsi_remove(&position, true);
        release_defs(part);
    }
}

tree asm_operand(const char *constraint, tree value)
{
    tree text = build_string(strlen(constraint) + 1, constraint);
    return build_tree_list(build_tree_list(NULL_TREE, text), unshare_expr(value));
}

/* One instruction, which neither a signal nor an interrupt can divide.  */
static gasm *build_x86_add(const increment &increment)
{
    vec<tree, va_gc> *inputs = nullptr, *outputs = nullptr;
    /* GCC would not fold a sum into the address of a volatile operand.  */
    tree counter = unshare_expr(increment.counter);
    TREE_THIS_VOLATILE(counter) = TREE_SIDE_EFFECTS(counter) = 0;
    vec_safe_push(outputs, asm_operand("=m", counter));
    vec_safe_push(inputs, asm_operand("m", counter));
    vec_safe_push(inputs, asm_operand("er", increment.amount));
    const char *text = integer_onep(increment.amount) ? "inc{q}\t%0" : "add{q}\t{%2, %0|%0, %2}";
    gasm *add = gimple_build_asm_vec(text, inputs, outputs, nullptr, nullptr);
    /* Else the scheduler may move it past a load that traps.  */
    gimple_asm_set_volatile(add, cfun->can_throw_non_call_exceptions);
    return add;
}

bool is_fused_increment(const gasm *assembly)
{
    return gimple_asm_noutputs(assembly) &&
           counters_in(TREE_VALUE(gimple_asm_output_op(assembly, 0)));
}

void fuse_increments()
{
    if (!target_is_x86_64())
        return;
    basic_block bb;
    FOR_EACH_BB_FN (bb, cfun)
        for (gimple_stmt_iterator i = gsi_start_bb(bb); !gsi_end_p(i); gsi_next(&i)) {
            increment found;
            if (!match_increment(gsi_stmt(i), &found))
                continue;
            gasm *add = build_x86_add(found);
            gimple_move_vops(add, found.store);
            gsi_replace(&i, add, false);
            delete_load_and_add(found);
        }
}
