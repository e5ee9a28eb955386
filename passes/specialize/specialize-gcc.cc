/* Turning the guide's lines, and the decisions of specialize.c, into plans for clones.  */
#include "passes/specialize/specialize-gcc.h"

#include "passes/specialize/clone-gcc.h"
#include "plugin/base/arguments.h"
#include "plugin/base/explain.h"
#include "plugin/base/functions.h"
#include "plugin/legality/fragile.h"
#include "plugin/legality/legality.h"
#include "plugin/legality/targets.h"
#include "plugin/record/slices.h"
#include "plugin/use/database.h"
#include "plugin/use/guided.h"

extern "C" {
#include "passes/cost-model.h"
#include "passes/specialize/specialize.h"
#include "profdb/graph/graph.h"
#include "profdb/profile/record.h"
#include "profdb/profile/values.h"
#include "profdb/store/guide.h"
#include "profdb/store/manifest.h"
}

namespace
{

/* Of the calls, for any line of a guide: it overrules the profile, and may come without one.  */
const double guided_share = 0.8;

/* From the one pass to the other.  */
std::vector<clone_plan> plans;

/* Null if VALUE is not one that OPERAND can be tested for here.  */
tree constant_for(const trained_unit &unit, tree operand, uint64_t value)
{
    tree type = TREE_TYPE(operand);
    if (!POINTER_TYPE_P(type) || value == 0)
        return build_int_cstu(type, value);
    cgraph_node *target = find_target(unit, value);
    return target ? build_fold_addr_expr(target->decl) : NULL_TREE;
}

void forget_values(trained_function &function, size_t site)
{
    function.record->sites.items[site].n_values = 0;
}

void forget_foreign_functions(const trained_unit &unit, trained_function &function)
{
    for (size_t i = 0; i < function.sites.size(); i++) {
        const value_site *site = &function.record->sites.items[i];
        value_count top;
        if (site->kind == VALUE_ARGUMENT && site_top_values(site, &top, 1) &&
            !constant_for(unit, function.sites[i].operand, top.value))
            forget_values(function, i);
    }
}

/* Those sites are constant in the clone, and the original will not see their usual values.  */
void forget_sites_in_slice(trained_function &function, const clone_plan &plan)
{
    std::vector<tree> values;
    for (const fixed_parameter &fixed : plan.fixed)
        if (tree value = ssa_default_def(cfun, fixed.parameter))
            values.push_back(value);
    hash_set<tree> constants;
    for (tree name : slice_from(values).constants)
        constants.add(name);
    for (size_t i = 0; i < function.sites.size(); i++)
        if (constants.contains(function.sites[i].operand))
            forget_values(function, i);
}

const char *obstacle_to(const clone_plan &plan)
{
    if (const char *obstacle = obstacle_to_cloning())
        return obstacle;
    for (const fixed_parameter &fixed : plan.fixed)
        if (TREE_CODE(fixed.value) == ADDR_EXPR)
            if (const char *obstacle =
                    obstacle_to_promoting(cgraph_node::get(TREE_OPERAND(fixed.value, 0))))
                return obstacle;
    /* Such code fails the build for a bad constant, even on a path that the value never takes.  */
    return reaches_fragile_code(plan.node)
               ? "it asks whether a value is a constant, or calls code that a constant could break"
               : nullptr;
}

/* GCC then makes it a constant, and drops the general code, whose warnings would go with it.  */
bool is_always_passed(const clone_plan &plan)
{
    if (!flag_ipa_cp || !plan.node->only_called_directly_p())
        return false;
    for (const cgraph_edge *call = plan.node->callers; call; call = call->next_caller)
        if (call->caller != plan.node &&
            !(call->call_stmt && passes_same_values(call->call_stmt, plan)))
            return false;
    return true;
}

void plan_from_guide(trained_unit &unit, trained_function &function)
{
    tree decl = function.node->decl;
    for (const guide_line *line : guide_lines_for(decl)) {
        if (line->action != GUIDE_SPECIALIZE)
            continue;
        clone_plan plan = {function.node, guided_parameters(*line, decl), guided_share,
                           "line " + std::to_string(line->number) + " of the guide"};
        const char *obstacle = is_disabled("specialize") ? "specialize is disabled"
                               : plan.fixed.empty()      ? "the line's values do not apply here"
                                                         : obstacle_to(plan);
        if (obstacle) {
            explain_missed(DECL_SOURCE_LOCATION(decl), "line %u of the guide skips '%s': %s",
                           line->number, display_name(decl).c_str(), obstacle);
            continue;
        }
        manifest_add(&unit.manifest, {line->id, MANIFEST_GUIDED, 0});
        forget_sites_in_slice(function, plan);
        plans.push_back(plan);
    }
}

void plan_from_profile(const trained_unit &unit, trained_function &function,
                       const specialization &decision)
{
    tree decl = function.node->decl;
    char evidence[100];
    snprintf(evidence, sizeof evidence, "%.0f%% of %" PRIu64 " calls", 100 * decision.share,
             record_entry_count(function.record));
    clone_plan plan = {function.node, {}, decision.share, evidence};
    for (const binding *bound = decision.bindings; bound < decision.bindings + decision.n_bindings;
         bound++) {
        tree operand = function.sites[bound->site - function.record->sites.items].operand;
        plan.fixed.push_back({SSA_NAME_VAR(operand), constant_for(unit, operand, bound->value)});
    }
    const char *refusal = optimize_size            ? "it is optimised for size"
                          : is_always_passed(plan) ? "every call passes that constant"
                                                   : decision.refusal;
    if (const char *obstacle = refusal ? obstacle_to_cloning() : obstacle_to(plan))
        refusal = obstacle;
    if (refusal) {
        explain_missed(DECL_SOURCE_LOCATION(decl), "not specialising '%s' for %s: %s (%s)",
                       display_name(decl).c_str(), decision.bindings[0].site->name, refusal,
                       evidence);
        return;
    }
    forget_sites_in_slice(function, plan);
    plans.push_back(plan);
}

} // namespace

void plan_clones(trained_unit &unit)
{
    std::vector<const record *> records;
    std::vector<trained_function *> unguided;
    for (trained_function &function : unit.functions) {
        function_scope scope(function.node);
        size_t earlier = plans.size();
        plan_from_guide(unit, function);
        if (plans.size() > earlier || is_disabled("specialize"))
            continue;
        forget_foreign_functions(unit, function);
        records.push_back(function.record);
        unguided.push_back(&function);
    }

    std::vector<specialization> decisions(records.size());
    choose_specializations(records.data(), records.size(), profile_weight(), decisions.data());
    for (size_t i = 0; i < decisions.size(); i++)
        if (decisions[i].n_bindings) {
            function_scope scope(unguided[i]->node);
            plan_from_profile(unit, *unguided[i], decisions[i]);
        }
}

void make_planned_clones(trained_unit &)
{
    /* A guide's first line is to be tested first.  */
    std::for_each(plans.rbegin(), plans.rend(), make_clone);
    plans.clear();
}
