#include "plugin/legality/processors.h"

#include "plugin/base/ir.h"
#include "plugin/base/target.h"

#include <builtins.h>

namespace
{

const int sse_vector_bytes = 16;

/* AVX passes those in registers, and SSE2 in memory.  */
bool holds_wide_vector(tree type)
{
    if (VECTOR_TYPE_P(type))
        return int_size_in_bytes(type) > sse_vector_bytes;
    if (TREE_CODE(type) == ARRAY_TYPE)
        return holds_wide_vector(TREE_TYPE(type));
    for (tree field = RECORD_OR_UNION_TYPE_P(type) ? TYPE_FIELDS(type) : NULL_TREE; field;
         field = DECL_CHAIN(field))
        if (TREE_CODE(field) == FIELD_DECL && holds_wide_vector(TREE_TYPE(field)))
            return true;
    return false;
}

bool passes_wide_vector(gimple *stmt)
{
    gcall *call = dyn_cast<gcall *>(stmt);
    if (!call || gimple_call_internal_p(call))
        return false;
    for (unsigned i = 0; i < gimple_call_num_args(call); i++)
        if (holds_wide_vector(TREE_TYPE(gimple_call_arg(call, i))))
            return true;
    return holds_wide_vector(gimple_call_return_type(call));
}

bool takes_wide_vector()
{
    for (tree parameter = DECL_ARGUMENTS(cfun->decl); parameter; parameter = DECL_CHAIN(parameter))
        if (holds_wide_vector(TREE_TYPE(parameter)))
            return true;
    return holds_wide_vector(TREE_TYPE(DECL_RESULT(cfun->decl)));
}

bool note_wide_alignment(gimple *, tree base, tree, void *)
{
    return TREE_CODE(base) == MEM_REF && TREE_CODE(TREE_OPERAND(base, 0)) != ADDR_EXPR &&
           MAX(TYPE_ALIGN(TREE_TYPE(base)), get_object_alignment(base)) >
               sse_vector_bytes * BITS_PER_UNIT;
}

/* Under SSE2 a type may claim more alignment than malloc gives, and no instruction faults.  */
bool trusts_wide_alignment(gimple *stmt)
{
    if (gimple_call_builtin_p(stmt, BUILT_IN_ASSUME_ALIGNED))
        return TREE_CODE(gimple_call_arg(stmt, 1)) != INTEGER_CST ||
               compare_tree_int(gimple_call_arg(stmt, 1), sse_vector_bytes) > 0;
    if (is_gimple_call(stmt) && gimple_call_fntype(stmt) &&
        lookup_attribute("assume_aligned", TYPE_ATTRIBUTES(gimple_call_fntype(stmt))))
        return true;
    return walk_stmt_load_store_ops(stmt, nullptr, note_wide_alignment, note_wide_alignment);
}

/* It need not have declared what it does to the upper halves of registers, as by vzeroupper.  */
bool is_real_assembly(gimple *stmt)
{
    return is_a<gasm *>(stmt) && *gimple_asm_string(as_a<gasm *>(stmt));
}

/* A vector of another width would then sum in another order, or reach another routine.  */
bool has_loose_reals(gimple *stmt)
{
    tree result = gimple_get_lhs(stmt);
    tree callee = is_gimple_call(stmt) ? gimple_call_fndecl(stmt) : NULL_TREE;
    if (callee && has_any_attribute(callee, {"omp declare simd"}))
        return true;
    return result && FLOAT_TYPE_P(TREE_TYPE(result)) &&
           (flag_unsafe_math_optimizations || flag_associative_math || flag_reciprocal_math ||
            flag_finite_math_only || !flag_signed_zeros || cfun->has_force_vectorize_loops);
}

} // namespace

const char *obstacle_to_wider_vectors()
{
    /* Without that option GCC leaves the upper halves of registers dirty, and SSE code slow.  */
    if (!target_leaves_avx_open() || !flag_expensive_optimizations ||
        has_any_attribute(cfun->decl, {"target", "target_clones", "no_caller_saved_registers"}))
        return "its options choose its instructions";
    if (cfun->stdarg || takes_wide_vector() || any_statement(passes_wide_vector))
        return "its calling convention could change";
    if (any_statement(is_real_assembly))
        return "it has assembly";
    if (any_statement(trusts_wide_alignment) ||
        DECL_ALIGN_UNIT(DECL_RESULT(cfun->decl)) > sse_vector_bytes)
        return "it would fault on data that is less aligned than its type";
    return any_statement(has_loose_reals) ? "its floating-point results could change" : nullptr;
}
