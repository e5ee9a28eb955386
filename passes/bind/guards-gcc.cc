#include "passes/bind/guards-gcc.h"

#include "passes/bind/state-gcc.h"
#include "passes/fast-form-gcc.h"
#include "plugin/base/arguments.h"
#include "plugin/base/functions.h"
#include "plugin/base/ir.h"
#include "plugin/base/target.h"
#include "plugin/legality/fragile.h"
#include "plugin/legality/interposition.h"
#include "plugin/legality/legality.h"
#include "plugin/legality/warnings.h"
#include "plugin/use/counted-flow.h"
#include "plugin/use/database.h"

extern "C" {
#include "passes/bind/bind.h"
}

namespace
{

const char bound_attribute[] = "arcprof bound";

/* A call's arm is kept in a field that only speculative calls use, and that clones and LTO keep.
   This, plus the arm, is past any number that GCC puts there.  */
const unsigned first_arm_mark = 0xff00;

/* As the profile says.  A declaration is not affected by -fvisibility, as its definition is.  */
bool seems_exported_by_this_library(tree callee)
{
    static const uint64_t own = [] {
        uint64_t libraries = 0;
        for (cgraph_node *node : functions_with_bodies())
            if (TREE_PUBLIC(node->decl) && !DECL_COMDAT(node->decl) && !DECL_EXTERNAL(node->decl))
                libraries |= libraries_of(node->decl);
        return libraries;
    }();
    static std::map<unsigned, bool> answers;
    auto answer = answers.emplace(DECL_UID(callee), false);
    if (answer.second)
        answer.first->second =
            (default_visibility == VISIBILITY_DEFAULT || DECL_VISIBILITY_SPECIFIED(callee)) &&
            own & libraries_of(callee);
    return answer.first->second;
}

/* As by a second declaration, with extern "C" or an asm label.  */
bool is_defined_under_another_name(tree callee)
{
    for (symtab_node *node = symtab_node::get_for_asmname(DECL_ASSEMBLER_NAME(callee)); node;
         node = node->next_sharing_asm_name)
        if (node->definition)
            return true;
    return false;
}

/* For a function of another unit, an LTO link will know.  */
bool may_be_bound(tree callee)
{
    cgraph_node *node = cgraph_node::get(callee);
    if (!node || fndecl_built_in_p(callee))
        return false;
    if (node->definition)
        return is_interposable(node);
    if (targetm.binds_local_p(callee) || is_defined_under_another_name(callee))
        return false;
    return flag_lto ? has_record(callee)
                    : uses_direct_names() && !DECL_WEAK(callee) && !DECL_COMDAT(callee) &&
                          seems_exported_by_this_library(callee);
}

std::vector<gcall *> calls_to_guard()
{
    std::vector<gcall *> calls;
    for_each_statement([&](gimple *stmt) {
        gcall *call = dyn_cast<gcall *>(stmt);
        if (call && gimple_call_fndecl(call) &&
            guard_pays(executions(gimple_bb(call)->count), effective_weight()) &&
            may_be_bound(gimple_call_fndecl(call)) && can_guard_call(call))
            calls.push_back(call);
    });
    return calls;
}

void guard_function(cgraph_node *node)
{
    std::vector<gcall *> calls = calls_to_guard();
    if (calls.empty() || reaches_unbuildable_code(node))
        return;
    std::vector<std::pair<gimple *, guard_arm>> arms;
    free_dominance_info(CDI_DOMINATORS);
    for (gcall *call : calls) {
        gimple *copy = copy_statement(call);
        add_fast_form(call, build_binding_test(), gimple_seq_alloc_with_stmt(copy),
                      gimple_get_lhs(copy), profile_probability::always());
        arms.insert(arms.end(), {{copy, BOUND_ARM}, {call, GENERAL_ARM}});
    }
    mark_virtual_operands_for_renaming(cfun);
    finish_function_edits();
    for (const auto &arm : arms)
        if (cgraph_edge *call = node->get_edge(arm.first))
            call->speculative_id = first_arm_mark + arm.second;
}

/* GCC first gives the call's result an undefined value.  A live arm may end in the built-in too,
   where the source has it after the call.  */
bool was_removed(edge arm)
{
    gimple_stmt_iterator i = gsi_start_nondebug_after_labels_bb(arm->dest);
    while (!gsi_end_p(i) && gimple_assign_ssa_name_copy_p(gsi_stmt(i)))
        gsi_next_nondebug(&i);
    return !gsi_end_p(i) && gimple_call_builtin_p(gsi_stmt(i), BUILT_IN_UNREACHABLE);
}

void fold(gcond *guard, edge taken)
{
    for (edge e : taken->src->succs)
        e->probability = e == taken ? profile_probability::always() : profile_probability::never();
    if (taken->flags & EDGE_FALSE_VALUE && single_pred_p(taken->dest))
        taken->dest->count = taken->src->count;
    (taken->flags & EDGE_TRUE_VALUE ? gimple_cond_make_true : gimple_cond_make_false)(guard);
    update_stmt(guard);
}

/* Down the dominator tree.  What a bound arm holds is a copy, or was inlined only thanks to us.  */
bool fold_guards_under_entry()
{
    bool is_bound = has_any_attribute(cfun->decl, {bound_attribute}), changed = false;
    std::vector<std::pair<basic_block, bool>> pending = {{ENTRY_BLOCK_PTR_FOR_FN(cfun), is_bound}};
    while (!pending.empty()) {
        basic_block bb = pending.back().first, bound_arm = nullptr;
        is_bound = pending.back().second;
        pending.pop_back();
        for (gimple_stmt_iterator i = gsi_start_bb(bb); is_bound && !gsi_end_p(i); gsi_next(&i))
            silence(gsi_stmt(i));
        gcond *guard = safe_dyn_cast<gcond *>(gsi_stmt(gsi_last_bb(bb)));
        if (guard && is_binding_test(guard)) {
            edge bound, general;
            extract_true_false_edges_from_block(bb, &bound, &general);
            edge taken = was_removed(bound)                 ? general
                         : is_bound || was_removed(general) ? bound
                                                            : nullptr;
            if (taken)
                fold(guard, taken);
            else if (single_pred_p(bound->dest))
                bound_arm = bound->dest;
            changed |= taken != nullptr;
        }
        for (basic_block son = first_dom_son(CDI_DOMINATORS, bb); son;
             son = next_dom_son(CDI_DOMINATORS, son))
            pending.emplace_back(son, is_bound || son == bound_arm);
    }
    return changed;
}

} // namespace

guard_arm arm_of(const cgraph_edge *call)
{
    return call->speculative || call->speculative_id < first_arm_mark
               ? NO_ARM
               : guard_arm(call->speculative_id - first_arm_mark);
}

/* As GCC does for a call that it has proved dead.  */
void remove_arm(cgraph_edge *call)
{
    gcc_assert(arm_of(call) != NO_ARM && call->inline_failed);
    call->redirect_callee(cgraph_node::get_create(builtin_decl_explicit(BUILT_IN_UNREACHABLE)));
    call->inline_failed = CIF_UNREACHABLE;
    call->count = profile_count::zero();
    call->speculative_id = 0;
    ipa_call_summary *summary = ipa_call_summaries->get(call);
    summary->call_stmt_size = summary->call_stmt_time = 0;
}

void mark_as_bound(tree decl)
{
    add_attribute(decl, bound_attribute);
}

bool uses_direct_names()
{
    return guards_calls() && flag_plt && !flag_lto && !in_lto_p;
}

bool guards_calls()
{
    return arguments.use && !arguments.freestanding && flag_shlib && target_is_x86_64();
}

unsigned guard_calls()
{
    for (cgraph_node *node : functions_with_bodies()) {
        function_scope scope(node);
        if (has_counts_for_speed())
            guard_function(node);
    }
    return 0;
}

/* Before any other pass: from an arm that cannot be reached, GCC would deduce the state.  */
unsigned fold_guards()
{
    if (!any_statement([](gimple *stmt) {
            return is_a<gcond *>(stmt) && is_binding_test(as_a<gcond *>(stmt));
        }))
        return 0;
    calculate_dominance_info(CDI_DOMINATORS);
    bool changed = fold_guards_under_entry();
    free_dominance_info(CDI_DOMINATORS);
    return changed ? TODO_cleanup_cfg : 0;
}
