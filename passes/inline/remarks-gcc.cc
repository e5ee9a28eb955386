#include "passes/inline/remarks-gcc.h"

#include "plugin/base/explain.h"
#include "plugin/base/ir.h"
#include "plugin/legality/legality.h"
#include "plugin/use/counted-flow.h"
#include "plugin/use/database.h"

namespace
{

/* Calls, for each block that the program ran.  Remarks on rarer ones would only swell the object.
 */
const double least_remarked_share = 1e-7;
/* Fewer calls may be only an estimate, in a function that ran lightly.  */
const double least_remarked_count = 50;

/* A call keeps this when its caller is inlined.  */
typedef std::tuple<unsigned, unsigned, const gimple *> call_key;

std::map<call_key, const char *> reasons_to_keep_out;

call_key key_of(const cgraph_edge *call)
{
    return {DECL_UID(call->caller->decl), call->lto_stmt_uid, call->call_stmt};
}

/* The source has no call from a function to its own clone, or to a part that was split off.  */
bool is_worth_a_remark(const cgraph_edge *call)
{
    tree caller = call->caller->decl, callee = callee_of(call)->decl;
    if (callee != caller &&
        remark_name(assembler_name(callee)) == remark_name(assembler_name(caller)) &&
        DECL_SOURCE_LOCATION(caller) == DECL_SOURCE_LOCATION(callee))
        return false;
    return double(executions(call->count)) >=
           MAX(least_remarked_count, least_remarked_share * double(profile_weight()));
}

} // namespace

std::string describe_inlining(const cgraph_edge *call)
{
    return "'" + display_name(callee_of(call)->decl) + "' into '" +
           display_name(root_of(call->caller)->decl) + "'";
}

void note_call_kept_out(const cgraph_edge *call, const char *reason)
{
    reasons_to_keep_out[key_of(call)] = reason;
}

void explain_calls_inlined_by_gcc()
{
    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION (node)
        for (cgraph_edge *call = node->callees; call; call = call->next_callee)
            if (!call->inline_failed && is_worth_a_remark(call))
                explain_call(call, executions(call->count), REMARK_INLINED_BY_GCC, "GCC inlined %s",
                             describe_inlining(call).c_str());
}

void explain_calls_left(const std::function<const char *(cgraph_edge *)> &refusal)
{
    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION (node) {
        for (cgraph_edge *call = node->callees; call; call = call->next_callee) {
            auto kept_out = reasons_to_keep_out.find(key_of(call));
            const char *reason = kept_out == reasons_to_keep_out.end() ? nullptr : kept_out->second;
            if (!call->inline_failed || !stays_a_call(call->callee->decl) ||
                !(reason || is_worth_a_remark(call)))
                continue;
            reason = reason ? reason : obstacle_to_inlining(call);
            reason = reason ? reason : refusal(call);
            explain_call(call, executions(call->count), REMARK_NOT_INLINED, "not inlining %s: %s",
                         describe_inlining(call).c_str(),
                         reason ? reason : cgraph_inline_failed_string(call->inline_failed));
        }
    }
}
