/* Each guard's first arm is sent to the callee's own definition, where GCC can inline it and rely
   on it.  Guards are then made rare.  A function that would run many gets a *private version* with
   none, which calls the private versions of others.  Its original is the *fallback*: it makes only
   the usual calls, is compiled as with no profile, and starts with the one test that leads to the
   version.  */
#include "passes/bind/bind-gcc.h"

#include "passes/bind/checks-gcc.h"
#include "passes/bind/guards-gcc.h"
#include "passes/bind/state-gcc.h"
#include "plugin/base/arguments.h"
#include "plugin/base/explain.h"
#include "plugin/base/ir.h"
#include "plugin/base/target.h"
#include "plugin/legality/fragile.h"
#include "plugin/legality/interposition.h"
#include "plugin/legality/legality.h"
#include "plugin/legality/warnings.h"
#include "plugin/use/counted-flow.h"
#include "plugin/use/database.h"
#include "plugin/use/untrained.h"

extern "C" {
#include "passes/bind/bind.h"
}

namespace
{

const char fallback_attribute[] = "arcprof fallback";

std::vector<cgraph_edge *> calls_of(const cgraph_node *node)
{
    std::vector<cgraph_edge *> calls;
    for (cgraph_edge *call = node->callees; call; call = call->next_callee)
        calls.push_back(call);
    return calls;
}

/* A guessed target is tested by its address, and that of the definition needs no guard.  */
void speculate_on_definition(cgraph_edge *call)
{
    cgraph_node *alias = local_alias_of(call->callee);
    test_speculation_against(call, alias);
    call->redirect_callee(alias);
}

/* For the functions that are often called from outside the unit.  */
void offer_direct_names()
{
    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION (node) {
        if (!can_have_direct_name(node))
            continue;
        uint64_t entries = executions(node->ultimate_alias_target()->count);
        for (cgraph_edge *call = node->callers; call; call = call->next_caller)
            entries -= MIN(entries, executions(call->count));
        if (guard_pays(entries, effective_weight()))
            offer_direct_name(node);
    }
}

/* The linker may discard an inline function for another object's copy, and with it the static ones
   that only it calls.  Their bound calls live on in private versions.  */
void keep_check_above_inlines(cgraph_node *checked)
{
    std::set<cgraph_node *> seen;
    for (std::vector<cgraph_node *> pending = {checked}; !pending.empty();) {
        cgraph_node *node = pending.back();
        pending.pop_back();
        auto reach = [&](cgraph_node *next) {
            if ((next->get_comdat_group() || !TREE_PUBLIC(next->decl)) && seen.insert(next).second)
                pending.push_back(next);
        };
        if (node != checked && node->get_comdat_group())
            keep_check_with_callers(node, checked);
        for (cgraph_edge *call = node->callers; call; call = call->next_caller)
            reach(call->caller);
        ipa_ref *alias;
        FOR_EACH_ALIAS (node, alias)
            reach(dyn_cast<cgraph_node *>(alias->referring));
    }
}

class binder
{
  public:
    binder();

    void make_versions();
    void redirect_calls();

  private:
    std::vector<bind_function> choose() const;
    cgraph_node *version_of(cgraph_node *callee) const;
    void bind(cgraph_edge *call);
    void redirect_in_version(cgraph_edge *call);
    void redirect_in_guarded(cgraph_edge *call);
    void make_fallback(cgraph_node *node);

    std::vector<cgraph_node *> m_nodes;
    std::map<cgraph_node *, cgraph_node *> m_versions;
    std::set<cgraph_node *> m_checked, m_entered_unguarded;
};

/* An LTO link may have found that a callee is in another module, or cannot be interposed.  */
binder::binder()
{
    cgraph_node *node;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
        if (ipa_fn_summaries->get(node))
            m_nodes.push_back(node);
    for (cgraph_node *caller : m_nodes)
        for (cgraph_edge *call : calls_of(caller)) {
            if (uses_direct_names() && !call->callee->definition) {
                if (arm_of(call) == BOUND_ARM)
                    m_checked.insert(call->callee);
            } else if (!is_interposable(call->callee)) {
                if (arm_of(call) == GENERAL_ARM)
                    remove_arm(call);
                else if (arm_of(call) == BOUND_ARM)
                    call->speculative_id = 0;
            } else if (call->speculative && !call->callee->can_be_discarded_p()) {
                speculate_on_definition(call);
            } else if (arm_of(call) == BOUND_ARM) {
                m_checked.insert(call->callee);
            }
        }
    if (!in_lto_p)
        std::for_each(m_checked.begin(), m_checked.end(), keep_check_above_inlines);
}

std::vector<bind_function> binder::choose() const
{
    std::map<const cgraph_node *, uint32_t> numbers;
    for (cgraph_node *node : m_nodes)
        numbers.emplace(node, numbers.size());
    std::vector<bind_function> functions;
    std::vector<bind_call> calls;
    for (cgraph_node *node : m_nodes) {
        bind_function function = {double(ipa_size_summaries->get(node)->self_size),
                                  double(executions(node->count)), 0, 0,
                                  executions(node->count) && can_have_private_version(node)};
        for (cgraph_edge *call : calls_of(node)) {
            bool is_guarded = arm_of(call) == BOUND_ARM;
            double count = executions(call->count);
            function.n_guards += is_guarded;
            function.guards_run += is_guarded ? count : 0;
            auto callee = numbers.find(callee_of(call));
            if (count > 0 && callee != numbers.end() &&
                (is_guarded || reaches_own_definition(call)))
                calls.push_back({numbers[node], callee->second, count, is_guarded});
        }
        functions.push_back(function);
    }
    choose_versions(functions.data(), functions.size(), calls.data(), calls.size(),
                    effective_weight());
    return functions;
}

void binder::make_versions()
{
    std::vector<bind_function> functions = choose();
    /* An LTO link renames static functions of one name, but not their clones.  */
    std::map<std::string, unsigned> namesakes;
    for (size_t i = 0; i < m_nodes.size(); i++) {
        if (!functions[i].gets_version)
            continue;
        cgraph_node *node = m_nodes[i];
        cgraph_node *version = m_versions[node] = node->create_virtual_clone(
            vNULL, nullptr, nullptr, "bound", namesakes[assembler_name(node->decl)]++);
        mark_as_bound(version->decl);
        mark_as_clone(version->decl);
        if (is_interposable(node))
            mark_as_private_copy(version->decl);
        explain_in(node->decl, DECL_SOURCE_LOCATION(node->decl),
                   "gave '%s' a private version, without its %u guards",
                   display_name(node->decl).c_str(), functions[i].n_guards);
    }
}

cgraph_node *binder::version_of(cgraph_node *callee) const
{
    auto found = m_versions.find(callee->ultimate_alias_target());
    return found == m_versions.end() ? nullptr : found->second;
}

void binder::bind(cgraph_edge *call)
{
    cgraph_node *callee = call->callee, *version = version_of(callee);
    if (arm_of(call) == BOUND_ARM)
        explain_call(call, executions(call->count), REMARK_DONE,
                     "bound the call of '%s' locally (%" PRIu64 " calls)",
                     display_name(callee->decl).c_str(), executions(call->count));
    call->redirect_callee(version              ? version
                          : callee->definition ? local_alias_of(callee)
                                               : direct_name_of(callee));
    check_binding_of(callee);
}

/* A cold call of a function that is checked anyway is bound for free.  */
void binder::redirect_in_version(cgraph_edge *call)
{
    if (arm_of(call) == GENERAL_ARM)
        remove_arm(call);
    else if (m_checked.count(call->callee) && !call->speculative)
        bind(call);
    else if (version_of(call->callee) && reaches_own_definition(call))
        call->redirect_callee(version_of(call->callee));
}

void binder::redirect_in_guarded(cgraph_edge *call)
{
    if (arm_of(call) == BOUND_ARM) {
        bind(call);
    } else if (version_of(call->callee) && reaches_own_definition(call) && may_run(call) &&
               !is_untrained(call->caller->decl)) {
        /* Inlining would bring the fallback, without the jump at its entry.  Even one call counts:
           it may start a long loop, or a recursion.  So does one from a caller that is new, or that
           no sample met.  */
        call->inline_failed = CIF_FUNCTION_NOT_INLINABLE;
        m_entered_unguarded.insert(callee_of(call));
    }
}

void binder::make_fallback(cgraph_node *node)
{
    /* Other inputs than training's may well come by the exported name.  */
    if (!node->only_called_directly_p() || m_entered_unguarded.count(node))
        guard_entry(node, m_versions.at(node));

    for (cgraph_edge *call : calls_of(node))
        if (arm_of(call) == BOUND_ARM)
            remove_arm(call);
    node->count = node->count.guessed_local();
    for (cgraph_edge *call : {node->callees, node->indirect_calls})
        for (; call; call = call->next_callee)
            call->count = call->count.guessed_local();
    node->frequency = NODE_FREQUENCY_NORMAL;
    add_attribute(node->decl, fallback_attribute);
    mark_untrained(node->decl);
}

void binder::redirect_calls()
{
    for (cgraph_node *node : m_nodes) {
        cgraph_node *version = version_of(node);
        for (cgraph_edge *call : calls_of(version ? version : node))
            version ? redirect_in_version(call) : redirect_in_guarded(call);
    }
    for (cgraph_node *node : m_nodes) {
        if (cgraph_node *version = version_of(node)) {
            make_fallback(node);
            /* It has other callers than the original, and so other constants.  */
            version->versionable = !reaches_fragile_code(version);
            ipa_update_overall_fn_summary(version);
        }
        ipa_update_overall_fn_summary(node);
    }
}

} // namespace

bool binds_calls()
{
    return arguments.use && ipa_fn_summaries && target_is_x86_64() &&
           (has_binding_state() || (in_lto_p && flag_shlib) || uses_direct_names());
}

unsigned bind_calls()
{
    if (uses_direct_names())
        offer_direct_names();
    binder binder;
    binder.make_versions();
    binder.redirect_calls();
    return TODO_remove_functions;
}

bool is_fallback()
{
    return has_any_attribute(cfun->decl, {fallback_attribute});
}

unsigned forget_counts()
{
    basic_block bb;
    FOR_ALL_BB_FN (bb, cfun)
        bb->count = bb->count.guessed_local();
    profile_status_for_fn(cfun) = PROFILE_GUESSED;
    cfun->cfg->count_max = profile_count::uninitialized();
    update_max_bb_count();
    return 0;
}
