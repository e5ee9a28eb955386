/* Any call may longjmp, throw, exit or fork, unless its callee is known not to.  For the unit's
   own functions that is a greatest fixed point: suppose that all return, then strike out those
   that have an open block, and reconsider their callers.  */
#include "plugin/instrument/returns.h"

#include "plugin/base/functions.h"
#include "plugin/base/ir.h"

/* These are not leaves only because a program may register a conversion of its own.  */
static bool converts_in_memory(const gcall *call)
{
    for (built_in_function code :
         {BUILT_IN_SPRINTF, BUILT_IN_SNPRINTF, BUILT_IN_VSPRINTF, BUILT_IN_VSNPRINTF,
          BUILT_IN_SPRINTF_CHK, BUILT_IN_SNPRINTF_CHK, BUILT_IN_VSPRINTF_CHK,
          BUILT_IN_VSNPRINTF_CHK, BUILT_IN_SSCANF, BUILT_IN_VSSCANF})
        if (gimple_call_builtin_p(call, code))
            return true;
    return false;
}

bool return_analysis::may_not_finish(function *fun, gimple *stmt)
{
    if (stmt_can_throw_external(fun, stmt))
        return true;
    if (gasm *assembly = dyn_cast<gasm *>(stmt))
        return may_not_come_back(assembly);
    gcall *call = dyn_cast<gcall *>(stmt);
    if (!call)
        return false;

    int flags = gimple_call_flags(call);
    if (flags & (ECF_NORETURN | ECF_RETURNS_TWICE))
        return true;
    if (gimple_call_internal_p(call) ||
        (flags & (ECF_CONST | ECF_PURE) && !(flags & ECF_LOOPING_CONST_OR_PURE)))
        return false;
    tree callee = gimple_call_fndecl(call);
    cgraph_node *node = callee ? cgraph_node::get(callee) : nullptr;
    if (node && node->definition) {
        availability known;
        node = node->ultimate_alias_target(&known);
        return known < AVAIL_AVAILABLE || !m_returning.contains(node);
    }
    return !callee || !fndecl_built_in_p(callee) || !(flags & ECF_NOTHROW) ||
           !(flags & ECF_LEAF || converts_in_memory(call));
}

bool return_analysis::is_open(function *fun, basic_block bb, const gimple *ignored)
{
    for (gimple_stmt_iterator i = gsi_start_bb(bb); !gsi_end_p(i); gsi_next(&i))
        if (gsi_stmt(i) != ignored && may_not_finish(fun, gsi_stmt(i)))
            return true;
    return false;
}

static bool queue_callers(cgraph_node *node, void *pending)
{
    for (cgraph_edge *call = node->callers; call; call = call->next_caller)
        static_cast<std::vector<cgraph_node *> *>(pending)->push_back(call->caller);
    return false;
}

void return_analysis::examine_unit()
{
    std::vector<cgraph_node *> pending;
    for (cgraph_node *node : functions_with_bodies())
        m_returning.add(node);
    for (cgraph_node *node : functions_with_bodies()) {
        function *fun = DECL_STRUCT_FUNCTION(node->decl);
        basic_block bb;
        FOR_EACH_BB_FN (bb, fun)
            if (is_open(fun, bb)) {
                pending.push_back(node);
                break;
            }
    }
    while (!pending.empty()) {
        cgraph_node *node = pending.back();
        pending.pop_back();
        if (m_returning.contains(node)) {
            m_returning.remove(node);
            node->call_for_symbol_and_aliases(queue_callers, &pending, true);
        }
    }
}
