/* GCC's own predicates come first wherever a plugin can reach them.  The rest are the conditions
   that its tracer, jump threader, cloner, inliner and if-converter test in private, and the shapes
   that some version of it gets wrong.  */
#include "plugin/legality/legality.h"

#include "plugin/base/arguments.h"
#include "plugin/base/ir.h"
#include "plugin/base/tail-calls.h"
#include "plugin/legality/fragile.h"
#include "plugin/legality/frames.h"
#include "plugin/legality/hardening.h"
#include "plugin/legality/interposition.h"

extern "C" {
#include "profdb/store/remarks.h"
}

namespace
{

const gasm *asm_goto_ending(basic_block bb)
{
    const gasm *assembly = safe_dyn_cast<gasm *>(gsi_stmt(gsi_last_nondebug_bb(bb)));
    return assembly && gimple_asm_nlabels(assembly) ? assembly : nullptr;
}

const char *obstacle_in(gimple *stmt)
{
    if (has_address_taken(stmt))
        return "its address is taken";
    if (defines_symbol(stmt))
        return "its assembly may define a symbol";
    if (vector_bytes_in_frame(stmt))
        return "a copy of its vectors would deepen the frame";
    /* It could hold in a copy, and the value be variable again where the paths meet.  */
    if (gimple_call_builtin_p(stmt, BUILT_IN_CONSTANT_P))
        return "it asks whether a value is a constant";
    if (is_gimple_call(stmt) && gimple_call_flags(stmt) & ECF_RETURNS_TWICE)
        return "longjmp may come or go there";
    return computed_goto_p(stmt) ? "it ends in a computed goto" : nullptr;
}

const char *obstacle_in_gimple(basic_block bb)
{
    if (bb_has_eh_pred(bb))
        return "an exception lands there";
    if (asm_goto_ending(bb))
        return "it ends in an asm goto";
    for (gimple_stmt_iterator i = gsi_start_bb(bb); !gsi_end_p(i); gsi_next(&i))
        if (const char *obstacle = obstacle_in(gsi_stmt(i)))
            return obstacle;
    return bb_has_abnormal_pred(bb) || get_abnormal_succ_dispatcher(bb)
               ? "longjmp may come or go there"
               : nullptr;
}

bool has_asm_goto_insn()
{
    basic_block bb;
    FOR_EACH_BB_FN (bb, cfun)
        if (JUMP_P(BB_END(bb)) && is_assembly(BB_END(bb)))
            return true;
    return false;
}

const char *obstacle_in_rtl(basic_block bb)
{
    rtx_insn *insn;
    FOR_BB_INSNS (bb, insn)
        if (is_assembly(insn))
            return "it has assembly";
    for (edge e : bb->succs)
        if (e->flags & EDGE_CROSSING && !any_condjump_p(BB_END(bb)))
            return "it jumps to another section";
    return cfun->calls_setjmp ? "longjmp may come or go there" : nullptr;
}

/* PHIs.  Past that many, a value is taken to be set.  */
const unsigned search_limit = 50;

bool may_be_unset(tree name)
{
    std::vector<tree> names = {name};
    for (size_t n = 0; n < names.size(); n++) {
        tree variable = SSA_NAME_VAR(names[n]);
        if (SSA_NAME_IS_DEFAULT_DEF(names[n]) && (!variable || TREE_CODE(variable) != PARM_DECL))
            return true;
        gphi *merge = dyn_cast<gphi *>(SSA_NAME_DEF_STMT(names[n]));
        for (unsigned i = 0; merge && i < gimple_phi_num_args(merge); i++) {
            tree source = gimple_phi_arg_def(merge, i);
            if (TREE_CODE(source) == SSA_NAME && names.size() < search_limit &&
                !std::count(names.begin(), names.end(), source))
                names.push_back(source);
        }
    }
    return false;
}

/* Known by its instruction, since GCC may move code to another function, as for OpenMP, and leave
   the variables behind.  */
tree find_own_label(tree *part, int *, void *)
{
    rtx label = TREE_CODE(*part) == LABEL_DECL ? DECL_RTL_IF_SET(*part) : NULL_RTX;
    return label && forced_labels->contains(as_a<rtx_insn *>(label)) ? *part : NULL_TREE;
}

tree find_difference(tree *part, int *, void *)
{
    return TREE_CODE(*part) == MINUS_EXPR || TREE_CODE(*part) == POINTER_DIFF_EXPR
               ? walk_tree(part, find_own_label, nullptr, nullptr)
               : NULL_TREE;
}

/* As in a table of &&a - &&b.  The assembler cannot subtract across sections.  */
bool subtracts_labels()
{
    if (vec_safe_is_empty(forced_labels))
        return false;
    for (varpool_node *variable = symtab->first_variable(); variable;
         variable = symtab->next_variable(variable)) {
        tree contents =
            decl_function_context(variable->decl) || DECL_IN_CONSTANT_POOL(variable->decl)
                ? variable->get_constructor()
                : NULL_TREE;
        if (walk_tree(&contents, find_difference, nullptr, nullptr))
            return true;
    }
    return false;
}

const char *obstacle_in_declaration(tree decl)
{
    if (has_any_attribute(decl, {"noclone", "noipa", "always_inline", "interrupt", "naked",
                                 "returns_twice", "section", "target_clones", "omp declare simd"}))
        return "an attribute forbids it";
    if (fndecl_built_in_p(decl))
        return "GCC takes it for the C library's";
    if (stdarg_p(TREE_TYPE(decl)))
        return "its arguments vary in number";
    if (DECL_STATIC_CHAIN(decl) || variably_modified_type_p(TREE_TYPE(decl), decl))
        return "it is nested in another";
    for (tree parameter = DECL_ARGUMENTS(decl); parameter; parameter = DECL_CHAIN(parameter))
        if (!tree_fits_uhwi_p(DECL_SIZE(parameter)) || TREE_ADDRESSABLE(TREE_TYPE(parameter)))
            return "an argument cannot be passed on";
    if (TREE_THIS_VOLATILE(decl))
        return "it does not return";
    return DECL_EXTERNAL(decl) ? "it is compiled elsewhere" : nullptr;
}

bool unit_has_resolver()
{
    static const bool found = [] {
        cgraph_node *node;
        FOR_EACH_DEFINED_FUNCTION (node)
            if (node->ifunc_resolver)
                return true;
        return false;
    }();
    return found;
}

/* As an enum has under -fstrict-enums.  GCC believes them of any value of the type.  */
bool has_narrow_bounds(tree type)
{
    return INTEGRAL_TYPE_P(type) &&
           wi::to_wide(TYPE_MAX_VALUE(type), TYPE_PRECISION(type)) != wi::max_value(type);
}

} // namespace

const char *obstacle_to_copying(basic_block bb)
{
    const char *obstacle = bb->flags & BB_RTL ? obstacle_in_rtl(bb) : obstacle_in_gimple(bb);
    return obstacle || can_duplicate_block_p(bb) ? obstacle : "GCC cannot copy it";
}

/* GCC's own test refuses every jump through a table.  */
bool can_copy_dispatch(basic_block bb)
{
    rtx_insn *insn;
    FOR_BB_INSNS (bb, insn)
        if (NONDEBUG_INSN_P(insn) &&
            (CALL_P(insn) || is_assembly(insn) || RTX_FRAME_RELATED_P(insn) ||
             insn_could_throw_p(insn) ||
             (targetm.cannot_copy_insn_p && targetm.cannot_copy_insn_p(insn))))
            return false;
    return true;
}

/* What a restrict parameter promises holds within one call.  Once that is inlined, GCC would read
   the promise across two.  */
bool can_join_trips()
{
    return cfun->last_clique <= 1;
}

bool can_redirect(edge e)
{
    return !(e->flags & EDGE_COMPLEX) && !asm_goto_ending(e->src);
}

/* Arithmetic in floating point is not harmless, as a rule: it raises flags.  */
bool can_speculate(gassign *stmt)
{
    tree result = gimple_assign_lhs(stmt), first = gimple_assign_rhs1(stmt), operand;
    if (gimple_vuse(stmt) || gimple_could_trap_p(stmt) || generic_expr_could_trap_p(first) ||
        TREE_CODE(result) != SSA_NAME || !can_use_anywhere(result) ||
        !(is_integer(TREE_TYPE(result)) || is_real(TREE_TYPE(result))) ||
        has_narrow_bounds(TREE_TYPE(result)))
        return false;
    ssa_op_iter i;
    FOR_EACH_SSA_TREE_OPERAND (operand, stmt, i, SSA_OP_USE)
        if (!can_use_anywhere(operand))
            return false;
    tree_code code = gimple_assign_rhs_code(stmt);
    switch (code) {
    case LSHIFT_EXPR:
    case RSHIFT_EXPR:
        return TREE_CODE(gimple_assign_rhs2(stmt)) == INTEGER_CST;
    case ABS_EXPR:
        return is_real(TREE_TYPE(result));
    CASE_CONVERT:
    case SSA_NAME:
    case BIT_AND_EXPR:
    case BIT_IOR_EXPR:
    case BIT_XOR_EXPR:
    case BIT_NOT_EXPR:
    case MIN_EXPR:
    case MAX_EXPR:
    case COND_EXPR:
        return true;
    default:
        return may_overflow(code) || TREE_CODE_CLASS(code) == tcc_comparison;
    }
}

/* To use an unset variable on every path would draw a warning.  */
bool can_use_anywhere(tree operand)
{
    return TREE_CODE(operand) != SSA_NAME ||
           (!SSA_NAME_OCCURS_IN_ABNORMAL_PHI(operand) && !may_be_unset(operand));
}

/* A branch on isless or its like raises no flag for a NaN.  The mask for a move might.  And GCC
   hardens no move.  */
bool can_remove_branch(const gcond *test)
{
    tree_code code = gimple_cond_code(test);
    bool is_quiet = code == UNLT_EXPR || code == UNLE_EXPR || code == UNGT_EXPR ||
                    code == UNGE_EXPR || code == UNEQ_EXPR || code == LTGT_EXPR;
    return !(flag_trapping_math && is_quiet) && !cfun->can_throw_non_call_exceptions &&
           !hardens_tests();
}

bool can_guard(gimple *stmt)
{
    /* GCC's routine for an indirect call copes with exceptions, but crashes on a call that writes
       no memory, and keeps a static chain that the target may not take.  */
    if (is_gimple_call(stmt) && !gimple_call_fndecl(stmt))
        return gimple_vdef(stmt) && !gimple_call_chain(stmt);
    tree result = gimple_get_lhs(stmt);
    return !stmt_ends_bb_p(stmt) && !stmt_could_throw_p(cfun, stmt) &&
           (!result || (TREE_CODE(result) == SSA_NAME && !SSA_NAME_OCCURS_IN_ABNORMAL_PHI(result)));
}

bool can_guard_call(gcall *call)
{
    return !cfun->calls_setjmp && !cfun->has_nonlocal_label && !stmt_can_make_abnormal_goto(call) &&
           !(gimple_call_flags(call) & (ECF_NORETURN | ECF_RETURNS_TWICE)) &&
           (!stmt_ends_bb_p(call) || find_fallthru_edge(gimple_bb(call)->succs)) &&
           !gimple_call_va_arg_pack_p(call) && !gimple_call_must_tail_p(call) && !flag_tm &&
           !has_any_attribute(gimple_call_fndecl(call),
                              {"error", "warning", "omp declare simd", "omp declare variant base"});
}

/* A sanitizer checks more in the call.  */
bool can_access_in_pieces()
{
    return !STRICT_ALIGNMENT && !flag_sanitize && !flag_tm && !cfun->can_throw_non_call_exceptions;
}

bool has_register_variables()
{
    unsigned i;
    tree variable;
    FOR_EACH_LOCAL_DECL (cfun, i, variable)
        if (VAR_P(variable) && DECL_HARD_REGISTER(variable))
            return true;
    return false;
}

/* -ffreestanding and -fno-builtin turn that option off, and so does a C library in its own code.
   Under the linker's --wrap, a wrapper would call itself.  An IFUNC resolver may run before that
   of memset.  */
bool can_add_library_calls()
{
    return flag_tree_loop_distribute_patterns && !arguments.freestanding &&
           !has_register_variables() && !unit_has_resolver() &&
           strncmp(assembler_name(cfun->decl), "__wrap_", strlen("__wrap_")) != 0 &&
           !fndecl_built_in_p(cfun->decl) &&
           !has_any_attribute(cfun->decl, {"interrupt", "no_caller_saved_registers", "naked"});
}

const char *obstacle_to_splitting()
{
    tree decl = current_function_decl;
    /* If a cold part went to the function's own section, GCC would write its table of exception
       handlers with the wrong offsets.  */
    if (!flag_reorder_functions || has_any_attribute(decl, {"section", "naked"}))
        return "it has one section";
    if (DECL_COMDAT_GROUP(decl) && !HAVE_COMDAT_GROUP)
        return "the linker could keep one part and drop the other";
    /* GCC repairs the jumps between the parts as if each had one label, apart from its
       fall-through. Assembly may also have a short jump, which cannot leave its section.  */
    if (has_asm_goto_insn())
        return "it has an asm goto";
    return subtracts_labels() ? "it subtracts labels" : nullptr;
}

const char *obstacle_to_cloning()
{
    tree decl = current_function_decl;
    cgraph_node *node = cgraph_node::get(decl);
    if (needs_its_parameters(decl) || any_statement(must_be_tail_call))
        return "a clone could lose its tail call";
    if (declares_object_size(decl))
        return "a clone could lose a check of its hardening";
    if (any_statement(has_address_taken))
        return "it takes the address of a label";
    if (const char *obstacle = obstacle_in_declaration(decl))
        return obstacle;
    if (!optimize || optimize_debug || flag_live_patching)
        return "the options forbid it";
    /* It pairs each entry with an exit, and the way out through the guard would have none.  */
    if (flag_sanitize & SANITIZE_THREAD)
        return "ThreadSanitizer follows its returns";
    if (!tree_versionable_function_p(decl) || cfun->calls_setjmp || node->function_version() ||
        node->comdat_local_p() || node->calls_comdat_local)
        return "GCC cannot copy it";
    if (defines_symbol_in_assembly())
        return "its assembly may define a symbol";
    if (any_statement(reads_own_frame))
        return "it looks at its own frame";
    return has_large_frame() && !can_jump_to_clone()
               ? "its large frame would stay under the clone's"
               : nullptr;
}

/* No call may return a second time.  */
bool can_share_save_slots()
{
    return !cfun->calls_setjmp && !cfun->has_nonlocal_label;
}

/* Tracers and live patches expect to find a function's entry as they left it, and all its calls
   passing there.  The address of a label in one body is no use in the other.  */
bool can_have_private_version(cgraph_node *node)
{
    tree decl = node->decl;
    return node->has_gimple_body_p() && !DECL_EXTERNAL(decl) && !fndecl_built_in_p(decl) &&
           !is_fragile(node) && node->versionable && !node->function_version() &&
           !node->comdat_local_p() && !node->calls_comdat_local && !node->ifunc_resolver &&
           !DECL_STATIC_CONSTRUCTOR(decl) && !DECL_STATIC_DESTRUCTOR(decl) &&
           opt_for_fn(decl, optimize) && !opt_for_fn(decl, optimize_size) &&
           !opt_for_fn(decl, optimize_debug) && !profile_flag && !flag_live_patching &&
           !flag_split_stack && !opt_for_fn(decl, flag_patchable_function_entry) &&
           !has_any_attribute(decl, {"always_inline", "section", "interrupt", "ms_hook_prologue",
                                     "patchable_function_entry", "omp declare simd"}) &&
           !hands_out_labels(node) && !reaches_unbuildable_code(node);
}

/* Stricter than GCC's test, which is private: the two must have been compiled alike.  */
const char *obstacle_to_inlining(cgraph_edge *call)
{
    cgraph_node *caller = root_of(call->caller), *callee = callee_of(call);
    tree from = caller->decl, to = callee->decl;
    if (!callee->definition)
        return BODY_ELSEWHERE_REMARK;
    if (has_any_attribute(to, {"noinline"}))
        return "an attribute forbids it";
    if (!reaches_own_definition(call))
        return "another module may replace it";
    if (!ipa_fn_summaries->get(callee) || !ipa_fn_summaries->get(callee)->inlinable ||
        call->call_stmt_cannot_inline_p || callee->calls_comdat_local || callee->thunk ||
        caller->thunk)
        return "GCC cannot copy it";
    if (flag_live_patching || flag_tm || !opt_for_fn(from, optimize) ||
        opt_for_fn(from, optimize_debug))
        return "the options forbid it";
    for (cgraph_node *node = call->caller;; node = node->callers->caller) {
        if (node->decl == to)
            return "the call is recursive";
        if (!node->inlined_to)
            break;
    }
    for (const char *name : {"no_sanitize", "no_sanitize_coverage"})
        if (lookup_attribute(name, DECL_ATTRIBUTES(from)) ||
            lookup_attribute(name, DECL_ATTRIBUTES(to)))
            return "an attribute forbids it";
    bool are_alike =
        DECL_FUNCTION_SPECIFIC_OPTIMIZATION(from) == DECL_FUNCTION_SPECIFIC_OPTIMIZATION(to) &&
        targetm.target_option.can_inline_p(from, to) &&
        (!DECL_FUNCTION_PERSONALITY(from) || !DECL_FUNCTION_PERSONALITY(to) ||
         DECL_FUNCTION_PERSONALITY(from) == DECL_FUNCTION_PERSONALITY(to));
    return are_alike ? nullptr : "the two are compiled with different options";
}

/* GCC stores the outputs of an asm goto on its edges, and GCC 12 does so after the copies for any
   PHIs there, which read them.  Copying code makes such PHIs, whoever does it.  A block on each
   edge keeps the two apart, and no pass is left to remove it.  */
unsigned isolate_asm_gotos()
{
    std::vector<edge> shared;
    basic_block bb;
    FOR_EACH_BB_FN (bb, cfun)
        if (asm_goto_ending(bb) && gimple_asm_noutputs(asm_goto_ending(bb)))
            for (edge e : bb->succs)
                if (!(e->flags & EDGE_COMPLEX) && (!single_pred_p(e->dest) || phi_nodes(e->dest)))
                    shared.push_back(e);
    for (edge e : shared)
        split_edge(e);
    return 0;
}

/* GCC's pass puts copies on edges.  If an asm goto's label is also its fall-through, the one edge
   may become two before that, and the jump then misses its copy.  */
bool removes_loads_after_reload(bool would_run, bool)
{
    return would_run && !has_asm_goto_insn();
}

static bool leaves_writing_call(edge e)
{
    return e->flags & EDGE_ABNORMAL && CALL_P(BB_END(e->src)) &&
           !RTL_CONST_OR_PURE_CALL_P(BB_END(e->src));
}

/* GCC's pass cannot put a load on the edge from a call to a landing pad or a nonlocal label, and
   puts it before the call, which may then write there.  It wants one only if another edge into that
   block has the value: that of a const or pure call, as a clone may be, or of a trap.  */
bool removes_partial_redundancies(bool would_run, bool)
{
    if (!would_run)
        return false;
    basic_block bb;
    FOR_EACH_BB_FN (bb, cfun) {
        unsigned n_writing = 0;
        for (edge e : bb->preds)
            n_writing += leaves_writing_call(e);
        if (n_writing && n_writing < EDGE_COUNT(bb->preds))
            return false;
    }
    return true;
}
