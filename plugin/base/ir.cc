#include "plugin/base/ir.h"

double estimated_probability(edge arc)
{
    /* At -O0 GCC makes no guess.  */
    if (!arc->probability.initialized_p())
        return 1.0 / EDGE_COUNT(arc->src->succs);
    return arc->probability.to_sreal().to_double();
}

profile_probability probability_of(double share)
{
    return profile_probability::from_reg_br_prob_base(MAX(0, MIN(share, 1)) * REG_BR_PROB_BASE)
        .adjusted();
}

int size_position(const gimple *stmt)
{
    if (!gimple_call_builtin_p(stmt, BUILT_IN_NORMAL))
        return -1;
    switch (DECL_FUNCTION_CODE(gimple_call_fndecl(stmt))) {
    case BUILT_IN_MEMCPY:
    case BUILT_IN_MEMPCPY:
    case BUILT_IN_MEMMOVE:
    case BUILT_IN_MEMSET:
    case BUILT_IN_MEMCMP:
    case BUILT_IN_MEMCPY_CHK:
    case BUILT_IN_MEMPCPY_CHK:
    case BUILT_IN_MEMMOVE_CHK:
    case BUILT_IN_MEMSET_CHK:
        return 2;
    case BUILT_IN_BZERO:
        return 1;
    default:
        return -1;
    }
}

bool is_division(const gimple *stmt)
{
    tree_code code = is_gimple_assign(stmt) ? gimple_assign_rhs_code(stmt) : ERROR_MARK;
    return (code == TRUNC_DIV_EXPR || code == TRUNC_MOD_EXPR || code == EXACT_DIV_EXPR) &&
           INTEGRAL_TYPE_P(TREE_TYPE(gimple_assign_lhs(stmt)));
}

tree enclosing_call(tree scope)
{
    for (; is_scope(scope); scope = BLOCK_SUPERCONTEXT(scope))
        if (inlined_function_outer_scope_p(scope))
            return scope;
    return NULL_TREE;
}

bool is_assembly(const rtx_insn *insn)
{
    return NONDEBUG_INSN_P(insn) &&
           (GET_CODE(PATTERN(insn)) == ASM_INPUT || extract_asm_operands(PATTERN(insn)));
}

uint32_t block_bytes(basic_block bb)
{
    uint32_t size = 0;
    rtx_insn *insn;
    FOR_BB_INSNS (bb, insn)
        if (NONDEBUG_INSN_P(insn) && !is_assembly(insn))
            size += get_attr_min_length(insn);
    return size;
}

location_t block_location(basic_block bb)
{
    if (bb->flags & BB_RTL) {
        rtx_insn *insn;
        FOR_BB_INSNS (bb, insn)
            if (NONDEBUG_INSN_P(insn) && INSN_HAS_LOCATION(insn))
                return INSN_LOCATION(insn);
    } else {
        for (gimple_stmt_iterator i = gsi_after_labels(bb); !gsi_end_p(i); gsi_next(&i))
            if (!is_gimple_debug(gsi_stmt(i)) && gimple_has_location(gsi_stmt(i)))
                return gimple_location(gsi_stmt(i));
    }
    return DECL_SOURCE_LOCATION(current_function_decl);
}

bool is_one_operation(basic_block bb)
{
    unsigned operations = 0;
    for (gimple_stmt_iterator i = gsi_start_bb(bb); !gsi_end_p(i); gsi_next(&i)) {
        gimple *stmt = gsi_stmt(i);
        if (is_bookkeeping(stmt) || is_a<glabel *>(stmt))
            continue;
        if (!is_gimple_assign(stmt) || gimple_vuse(stmt) || gimple_could_trap_p(stmt) ||
            is_division(stmt) || !is_integer(TREE_TYPE(gimple_assign_lhs(stmt))))
            return false;
        operations += !gimple_assign_cast_p(stmt);
    }
    return operations <= 1;
}

void test_speculation_against(cgraph_edge *call, cgraph_node *target)
{
    ipa_ref *old = call->speculative_call_target_ref();
    unsigned statement = old->lto_stmt_uid;
    old->remove_reference();
    ipa_ref *address = call->caller->create_reference(target, IPA_REF_ADDR, call->call_stmt);
    address->lto_stmt_uid = statement;
    address->speculative_id = call->speculative_id;
    address->speculative = true;
    target->mark_address_taken();
}
