#include "plugin/use/light.h"

#include "plugin/base/arguments.h"
#include "plugin/base/ir.h"
#include "plugin/use/counted-flow.h"
#include "plugin/use/database.h"
#include "plugin/use/untrained.h"

extern "C" {
#include "plugin/base/options.h"
#include "profdb/graph/graph.h"
#include "profdb/store/lookup.h"
}

namespace
{

const char light_attribute[] = "arcprof light";

/* Of the profile's weight.  Where one function has nearly all of it, others may run a great deal
   and not be hot.  */
const double greatest_light_share = 1e-3;
/* Blocks.  However short the training, a loop that ran fewer does not know its trips.  */
const uint64_t least_trusted_loop = 2000;

bool is_light_weight(uint64_t weight, const struct summary &summary)
{
    return !summary_is_hot(&summary, weight) &&
           summary_share(&summary, weight) < greatest_light_share;
}

/* Whether an LTO link could inline into NODE a function that this unit does not see.  */
bool may_inline_unseen(const cgraph_node *node)
{
    for (const cgraph_edge *call = node->callees; flag_lto && call; call = call->next_callee)
        if (!callee_of(call)->definition && !fndecl_built_in_p(call->callee->decl) &&
            !DECL_IN_SYSTEM_HEADER(call->callee->decl))
            return true;
    return false;
}

bool add_callers(cgraph_node *node, void *pending)
{
    for (const cgraph_edge *call = node->callers; call; call = call->next_caller)
        static_cast<std::vector<cgraph_node *> *>(pending)->push_back(call->caller);
    return false;
}

/* By number.  */
std::vector<bool> find_light_loops()
{
    std::vector<uint64_t> weights(number_of_loops(cfun));
    basic_block bb;
    FOR_EACH_BB_FN (bb, cfun)
        for (class loop *loop = bb->loop_father; loop; loop = loop_outer(loop))
            weights[loop->num] = count_add(weights[loop->num], executions(bb->count));
    std::vector<bool> light(weights.size());
    for (size_t i = 1; i < weights.size(); i++)
        light[i] = weights[i] < least_trusted_loop ||
                   is_light_weight(weights[i], used_database().merged.summary);
    return light;
}

} // namespace

/* A heavy function would lose its counts if it were inlined into one that had none.  */
std::vector<bool> find_light_functions(const unit &unit, const struct summary &summary)
{
    std::vector<cgraph_node *> pending;
    for (size_t i = 0; i < unit.nodes.size(); i++)
        if (!is_light_weight(graph_weight(&unit.findings[i].record.graph), summary) ||
            may_inline_unseen(unit.nodes[i]))
            pending.push_back(unit.nodes[i]);
    hash_set<cgraph_node *> counted;
    while (!pending.empty()) {
        cgraph_node *node = pending.back();
        pending.pop_back();
        if (!counted.add(node))
            node->call_for_symbol_thunks_and_aliases(add_callers, &pending, true);
    }

    std::vector<bool> light;
    for (size_t i = 0; i < unit.nodes.size(); i++)
        light.push_back(arguments.cold == COLD_SPEED && unit.findings[i].verdict == VERDICT_EXACT &&
                        graph_weight(&unit.findings[i].record.graph) > 0 &&
                        !counted.contains(unit.nodes[i]));
    return light;
}

void mark_light()
{
    add_attribute(current_function_decl, light_attribute);
}

bool is_light(tree decl)
{
    return lookup_attribute(light_attribute, DECL_ATTRIBUTES(decl));
}

bool hardly_ran(tree decl)
{
    return is_light(decl) || is_untrained(decl);
}

void forget_light_trip_counts()
{
    std::vector<bool> light = find_light_loops();
    for (class loop *loop : *get_loops(cfun))
        if (loop && light[loop->num])
            loop->any_estimate = false;
}

/* GCC takes no trip count from counts that are guesses.  A loop that still has one is heavy,
   however inlining has divided it; and one that seemed light may now hold the work of its callees.
 */
unsigned distrust_light_loops()
{
    if (!arguments.use || arguments.cold != COLD_SPEED ||
        profile_status_for_fn(cfun) != PROFILE_READ)
        return 0;
    std::vector<bool> light = find_light_loops();
    basic_block bb;
    FOR_EACH_BB_FN (bb, cfun)
        if (light[bb->loop_father->num] && !bb->loop_father->any_estimate &&
            bb->count.ipa().nonzero_p())
            bb->count = bb->count.guessed();
    return 0;
}
