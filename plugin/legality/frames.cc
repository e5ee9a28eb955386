#include "plugin/legality/frames.h"

#include "plugin/base/ir.h"
#include "plugin/base/tail-calls.h"
#include "plugin/legality/fragile.h"
#include "plugin/legality/hardening.h"
#include "plugin/legality/interposition.h"
#include "plugin/legality/legality.h"

namespace
{

/* Bytes of variables that a profile may add to a frame.  */
const HOST_WIDE_INT greatest_growth = 64;
/* The same, where the function calls nothing else: it then goes no deeper than the call did.  */
const HOST_WIDE_INT greatest_sole_frame = 1024;
/* Instructions.  What a callee will spill is not known until registers are allocated.  Up to this
   size, or that of its caller, it is taken to spill no more than the caller does.  */
const int greatest_callee_in_recursion = 100;

const char tail_call_attribute[] = "arcprof tail call";
const char stack_arguments_attribute[] = "arcprof stack arguments";
const char in_memory_attribute[] = "arcprof in memory";
const char unshared_attribute[] = "arcprof unshared";
const char vectors_attribute[] = "arcprof vectors";

/* GCC's inliner takes this reason as final, and gives it only under -flive-patching.  */
const cgraph_inline_failed_t held_back = CIF_EXTERN_LIVE_ONLY_STATIC;

/* It would also take every tail call from a function that it was inlined into.  */
bool calls_alloca(const cgraph_node *node)
{
    for (cgraph_edge *call = node->callees; call; call = call->next_callee)
        if (call->inline_failed ? fndecl_built_in_p(call->callee->decl, BUILT_IN_NORMAL) &&
                                      ALLOCA_FUNCTION_CODE_P(DECL_FUNCTION_CODE(call->callee->decl))
                                : calls_alloca(call->callee))
            return true;
    return false;
}

/* A tail call is made only where no variable is live, and GCC does not mark the end of them all.
   A user who has set a limit on frames would get a warning.  And an array would lose its canary
   in a function that may have none.  */
HOST_WIDE_INT allowed_growth(const cgraph_node *caller)
{
    bool is_limited =
        global_options_set.x_warn_frame_larger_than_size || global_options_set.x_warn_stack_usage;
    return is_limited ||
                   has_any_attribute(caller->decl, {tail_call_attribute, "no_stack_protector"})
               ? 0
               : greatest_growth;
}

/* No 64-bit target has fewer registers for integers.  */
bool may_pass_on_stack(const gcall *call)
{
    unsigned words = 0, registers = BITS_PER_WORD == 64 ? 6 : 0;
    for (unsigned i = 0; i < gimple_call_num_args(call); i++) {
        tree type = TREE_TYPE(gimple_call_arg(call, i));
        HOST_WIDE_INT size = int_size_in_bytes(type);
        if (size < 0 || size > 2 * UNITS_PER_WORD ||
            TYPE_MAIN_VARIANT(type) == long_double_type_node)
            return true;
        words += CEIL(size, UNITS_PER_WORD);
    }
    return words > registers;
}

/* Of the current function.  */
HOST_WIDE_INT bytes_of_vectors()
{
    HOST_WIDE_INT bytes = 0;
    for_each_statement([&](gimple *stmt) { bytes += vector_bytes_in_frame(stmt); });
    return bytes;
}

/* GCC lets variables share room where a clobber ends their lives.  It writes none for what is
   volatile, nor for C's temporaries; its inliner adds those of parameters.  This is what the
   current function has in memory with no such end, so that each inlined copy of it adds as much
   again.  */
HOST_WIDE_INT unshared_bytes()
{
    hash_set<tree> clobbered, indexed;
    auto note_access = [](gimple *, tree base, tree place, void *found) {
        poly_int64 offset;
        if (!get_addr_base_and_unit_offset(place, &offset))
            static_cast<hash_set<tree> *>(found)->add(base);
        return false;
    };
    for_each_statement([&](gimple *stmt) {
        if (gimple_clobber_p(stmt))
            clobbered.add(gimple_assign_lhs(stmt));
        else
            walk_stmt_load_store_ops(stmt, &indexed, note_access, note_access);
    });
    HOST_WIDE_INT bytes = 0;
    auto count = [&](tree variable, bool ends) {
        if (!is_gimple_reg(variable) && (!ends || flag_stack_reuse == SR_NONE) &&
            (!use_register_for_decl(variable) || indexed.contains(variable)))
            bytes += MAX(int_size_in_bytes(TREE_TYPE(variable)), 0);
    };
    unsigned i;
    tree variable;
    FOR_EACH_LOCAL_DECL (cfun, i, variable)
        if (VAR_P(variable) && !is_global_var(variable) && !DECL_HAS_VALUE_EXPR_P(variable))
            count(variable, clobbered.contains(variable));
    for (tree parameter = DECL_ARGUMENTS(cfun->decl); parameter; parameter = DECL_CHAIN(parameter))
        count(parameter, !TREE_THIS_VOLATILE(parameter));
    return bytes;
}

HOST_WIDE_INT noted_bytes(const cgraph_node *node, const char *attribute)
{
    tree noted = lookup_attribute(attribute, DECL_ATTRIBUTES(node->decl));
    return noted ? tree_to_shwi(TREE_VALUE(TREE_VALUE(noted))) : 0;
}

/* Bytes of a frame.  Calls that follow one another use the same shared ones.  */
struct room {
    HOST_WIDE_INT shared, unshared;

    HOST_WIDE_INT total() const
    {
        return shared + unshared;
    }
    room around(room inner) const
    {
        return {shared + inner.shared, unshared + inner.unshared};
    }
    room beside(room next) const
    {
        return {MAX(shared, next.shared), unshared + next.unshared};
    }
};

/* Its own variables, and what GCC leaves out of that estimate: some vectors, and the parameters
   that live in memory, which are variables once it is inlined.  */
room own_frame(cgraph_node *node)
{
    HOST_WIDE_INT unshared = noted_bytes(node, unshared_attribute),
                  all = ipa_size_summaries->get(node)->estimated_self_stack_size +
                        noted_bytes(node, in_memory_attribute);
    return {MAX(all - unshared, 0), unshared};
}

/* What has been inlined into it.  */
room inlined_frames(cgraph_node *node)
{
    room all = {};
    for (cgraph_edge *call = node->callees; call; call = call->next_callee)
        if (!call->inline_failed)
            all = all.beside(own_frame(call->callee).around(inlined_frames(call->callee)));
    return all;
}

room whole_frame(cgraph_node *node)
{
    return own_frame(node).around(inlined_frames(node));
}

/* These are unshared too, and more appear when GCC lowers or unrolls the code around them.  */
bool has_vectors_in_frame(const cgraph_node *node)
{
    for (const cgraph_edge *call = node->callees; call; call = call->next_callee)
        if (!call->inline_failed && has_vectors_in_frame(call->callee))
            return true;
    return has_any_attribute(node->decl, {vectors_attribute});
}

bool suffers_from_copies(cgraph_node *node)
{
    return is_fragile(node) || has_vectors_in_frame(node) || whole_frame(node).unshared;
}

/* What a function may come to, once GCC has inlined into it.  */
struct inlining_estimate {
    HOST_WIDE_INT frame;
    int growth; /* Instructions, from the calls that are inlined with no profile as well.  */
    bool suffers_from_copies;
};

bool is_only_call(cgraph_edge *call)
{
    cgraph_node *callee = callee_of(call);
    return callee->callers == call && !call->next_caller &&
           callee->will_be_removed_from_program_if_no_direct_calls_p(true);
}

/* Of its function.  GCC makes a call that it has found dead into one of __builtin_unreachable.  */
bool is_sole_call(const cgraph_edge *call)
{
    for (const cgraph_edge *other = call->caller->callees; other; other = other->next_callee)
        if (other != call && !fndecl_built_in_p(other->callee->decl, BUILT_IN_UNREACHABLE))
            return false;
    return !call->caller->inlined_to && !call->caller->indirect_calls;
}

/* Its frame is then gone before the next, which would not be so in a caller.  */
bool makes_tail_call(const cgraph_node *node)
{
    for (const cgraph_edge *call = node->callees; call; call = call->next_callee)
        if (!call->inline_failed && makes_tail_call(call->callee))
            return true;
    return has_any_attribute(node->decl, {tail_call_attribute});
}

/* The growth in instructions under which GCC inlines CALL when nothing speaks for it.  */
int usual_limit(const cgraph_edge *call)
{
    return DECL_DECLARED_INLINE_P(callee_of(call)->decl)
               ? opt_for_fn(call->caller->decl, param_max_inline_insns_single)
               : opt_for_fn(call->caller->decl, param_max_inline_insns_auto);
}

/* And when it is hot.  */
int hot_limit(const cgraph_edge *call)
{
    tree caller = call->caller->decl;
    return MAX(usual_limit(call) * opt_for_fn(caller, param_inline_heuristics_hint_percent) / 100,
               opt_for_fn(caller, param_max_inline_insns_single));
}

using inlining_estimates = std::map<const cgraph_node *, inlining_estimate>;

bool may_yet_be_inlined(cgraph_edge *call)
{
    return is_undecided(call) && ipa_fn_summaries->get(callee_of(call))->inlinable;
}

/* NODE's own calls are still to be weighed, so any of them may bring its frame.  */
inlining_estimate estimate_in_cycle(cgraph_node *node, const inlining_estimates &estimates)
{
    HOST_WIDE_INT brought = 0;
    for (cgraph_edge *call = node->callees; call; call = call->next_callee)
        if (may_yet_be_inlined(call) && estimates.count(callee_of(call)))
            brought = MAX(brought, estimates.at(callee_of(call)).frame);
    return {own_frame(node).total() + brought, 0, suffers_from_copies(node)};
}

/* Adds to CALLER what CALL may bring it, or else holds the call back.  */
void weigh_call(cgraph_edge *call, const inlining_estimates &estimates, inlining_estimate *caller)
{
    cgraph_node *node = callee_of(call);
    bool is_in_cycle = !estimates.count(node);
    inlining_estimate brought =
        is_in_cycle ? estimate_in_cycle(node, estimates) : estimates.at(node);
    int own_growth = estimate_edge_growth(call), growth = own_growth + brought.growth;
    bool is_forced =
        DECL_DISREGARD_INLINE_LIMITS(node->decl) ||
        (has_any_attribute(call->caller->decl, {"flatten"}) && !is_bound_locally(call));
    bool may_be_promoted = node->address_taken && call->caller->indirect_calls;
    bool is_usual = is_forced || (!may_be_promoted && !is_bound_locally(call) &&
                                  (is_only_call(call) || growth < usual_limit(call)));
    /* In a cycle each copy brings the next, and its frame.  */
    bool is_harmless = !brought.suffers_from_copies && !has_own_hardening(node) &&
                       brought.frame <= (is_in_cycle ? 0 : allowed_growth(call->caller));
    if (!is_forced && (calls_alloca(node) || (!is_usual && !is_harmless))) {
        call->inline_failed = held_back;
    } else if (is_usual || own_growth < hot_limit(call)) {
        caller->frame = MAX(caller->frame, own_frame(call->caller).total() + brought.frame);
        caller->growth += is_usual ? MAX(growth, 0) : 0;
        caller->suffers_from_copies |= brought.suffers_from_copies;
    }
}

/* Callees first.  Until ipa_free_postorder_info, GCC can say which calls are in a cycle.  */
std::vector<cgraph_node *> find_cycles()
{
    std::vector<cgraph_node *> leaders(symtab->cgraph_count), nodes;
    leaders.resize(ipa_reduced_postorder(leaders.data(), true, nullptr));
    for (cgraph_node *leader : leaders)
        for (cgraph_node *node = leader; node;
             node = static_cast<ipa_dfs_info *>(node->aux)->next_cycle)
            nodes.push_back(node);
    return nodes;
}

} // namespace

HOST_WIDE_INT vector_bytes_in_frame(gimple *stmt)
{
    tree result = gimple_get_lhs(stmt);
    if (!result || TREE_CODE(result) != SSA_NAME || !VECTOR_TYPE_P(TREE_TYPE(result)))
        return 0;
    machine_mode mode = TYPE_MODE(TREE_TYPE(result));
    bool shuffles_in_memory =
        is_gimple_assign(stmt) && gimple_assign_rhs_code(stmt) == VEC_PERM_EXPR &&
        TREE_CODE(gimple_assign_rhs3(stmt)) != VECTOR_CST && !can_vec_perm_var_p(mode);
    return int_size_in_bytes(TREE_TYPE(result)) * ((mode == BLKmode) + 2 * shuffles_in_memory);
}

void note_frame()
{
    HOST_WIDE_INT bytes = bytes_of_vectors();
    if (bytes)
        add_attribute(cfun->decl, vectors_attribute);
    for (tree parameter = DECL_ARGUMENTS(cfun->decl); parameter; parameter = DECL_CHAIN(parameter))
        if (TREE_ADDRESSABLE(parameter) || TYPE_MODE(TREE_TYPE(parameter)) == BLKmode)
            bytes += MAX(int_size_in_bytes(TREE_TYPE(parameter)), 0);
    if (bytes)
        add_attribute(cfun->decl, in_memory_attribute, bytes);
    if (HOST_WIDE_INT unshared = unshared_bytes())
        add_attribute(cfun->decl, unshared_attribute, unshared);
    bool makes_tail_call = false, passes_on_stack = false;
    basic_block bb;
    FOR_EACH_BB_FN (bb, cfun)
        if (gcall *call = find_tail_call(bb)) {
            makes_tail_call |= !gimple_call_builtin_p(call);
            passes_on_stack |= !gimple_call_builtin_p(call) && may_pass_on_stack(call);
        }
    if (makes_tail_call)
        add_attribute(cfun->decl, tail_call_attribute);
    if (passes_on_stack) {
        add_attribute(cfun->decl, stack_arguments_attribute);
        forbid_cloning();
    }
}

bool needs_its_parameters(tree decl)
{
    return has_any_attribute(decl, {stack_arguments_attribute});
}

bool is_link_of_chain(cgraph_edge *call)
{
    return is_sole_call(call) && is_only_call(call);
}

bool has_large_frame()
{
    return estimated_stack_frame_size(cgraph_node::get(cfun->decl)) + bytes_of_vectors() >
           greatest_growth;
}

/* The conditions of GCC's tree-tailcall.cc and calls.cc.  No variable is live yet.  */
bool can_jump_to_clone()
{
    tree result = DECL_RESULT(cfun->decl);
    if (!flag_optimize_sibling_calls || cfun->calls_alloca || flag_sanitize & SANITIZE_ADDRESS ||
        (!VOID_TYPE_P(TREE_TYPE(result)) &&
         (!is_gimple_reg_type(TREE_TYPE(result)) || aggregate_value_p(result, cfun->decl))))
        return false;
    for (tree parameter = DECL_ARGUMENTS(cfun->decl); parameter; parameter = DECL_CHAIN(parameter))
        if (!is_gimple_reg(parameter) || TYPE_MODE(TREE_TYPE(parameter)) == BLKmode)
            return false;
    return true;
}

void hold_back_unusual_inlining()
{
    inlining_estimates estimates;
    for (cgraph_node *node : find_cycles()) {
        if (!ipa_fn_summaries->get(node))
            continue;
        inlining_estimate own = {own_frame(node).total(), 0, suffers_from_copies(node)};
        for (cgraph_edge *call = node->callees; call; call = call->next_callee)
            if (may_yet_be_inlined(call))
                weigh_call(call, estimates, &own);
        estimates[node] = own;
    }
    ipa_free_postorder_info();
}

void release_held_calls()
{
    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION (node)
        for (cgraph_edge *call = node->callees; call; call = call->next_callee)
            if (call->inline_failed == held_back && !flag_live_patching)
                call->inline_failed = CIF_LARGE_STACK_FRAME_GROWTH_LIMIT;
}

/* It guards any function with an array or an address of its own, which is near enough any that has
   variables in memory.  */
bool brings_stack_protector(cgraph_edge *call)
{
    cgraph_node *caller = root_of(call->caller), *callee = callee_of(call);
    return opt_for_fn(caller->decl, flag_stack_protect) == SPCT_FLAG_STRONG &&
           !whole_frame(caller).total() && whole_frame(callee).total();
}

frame_limits::frame_limits()
{
    for (cgraph_node *node : find_cycles())
        for (cgraph_edge *call = node->callees; call; call = call->next_callee)
            if (ipa_edge_within_scc(call) && ipa_size_summaries->get(root_of(node)))
                m_recursive[root_of(node)] = ipa_size_summaries->get(root_of(node))->size;
    ipa_free_postorder_info();
}

const char *frame_limits::obstacle_to_inlining(cgraph_edge *call) const
{
    cgraph_node *caller = root_of(call->caller), *callee = callee_of(call);
    room brought = whole_frame(callee), before = inlined_frames(caller), nested = brought;
    for (cgraph_node *node = call->caller; node != caller; node = node->callers->caller)
        nested.shared += own_frame(node).shared;
    HOST_WIDE_INT limit =
        is_sole_call(call) && !makes_tail_call(callee) ? greatest_sole_frame : greatest_growth;
    if (calls_alloca(callee) || (brought.total() && !allowed_growth(caller)) ||
        (has_vectors_in_frame(callee) && !is_sole_call(call)) ||
        before.beside(nested).total() > MAX(limit, before.total()))
        return "its frame is too large";
    auto recursive = m_recursive.find(caller);
    if (recursive != m_recursive.end() && ipa_size_summaries->get(callee)->size >
                                              MAX(greatest_callee_in_recursion, recursive->second))
        return "it would deepen the frame of a recursion";
    return nullptr;
}
