#include "plugin/legality/recursion.h"

#include "plugin/base/functions.h"
#include "plugin/base/ir.h"
#include "plugin/legality/interposition.h"

static const char called_back_attribute[] = "arcprof called back";

void bind_recursive_calls()
{
    for (cgraph_node *node : functions_with_bodies()) {
        if (!is_interposable(node) || !can_have_direct_name(node) || node->has_aliases_p())
            continue;
        function_scope scope(node);
        for (cgraph_edge *call = node->callees; call; call = call->next_callee)
            if (call->callee == node) {
                call->redirect_callee(local_alias_of(node));
                cgraph_edge::redirect_call_stmt_to_callee(call);
            }
    }
}

static bool calls_back(cgraph_node *root, cgraph_node *node)
{
    for (cgraph_edge *call = node->callees; call; call = call->next_callee)
        if (call->inline_failed ? node->decl != root->decl && callee_of(call)->decl == root->decl
                                : calls_back(root, call->callee))
            return true;
    return false;
}

unsigned find_calls_back()
{
    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION (node)
        if (!node->inlined_to && !node->alias && is_interposable(node) && calls_back(node, node))
            add_attribute(node->decl, called_back_attribute);
    return 0;
}

bool is_called_back()
{
    return has_any_attribute(cfun->decl, {called_back_attribute});
}

/* Another declaration of the same symbol, as a second unit would have.  */
static tree redeclare(tree function)
{
    tree twin = build_fn_decl(assembler_name(function), TREE_TYPE(function));
    SET_DECL_ASSEMBLER_NAME(twin, DECL_ASSEMBLER_NAME(function));
    TREE_NOTHROW(twin) = TREE_NOTHROW(function);
    TREE_THIS_VOLATILE(twin) = TREE_THIS_VOLATILE(function);
    cgraph_node::get_create(twin);
    return twin;
}

unsigned disguise_calls_back()
{
    for_each_statement([](gimple *stmt) {
        tree callee = is_gimple_call(stmt) ? gimple_call_fndecl(stmt) : NULL_TREE;
        cgraph_node *node = callee ? cgraph_node::get(callee) : nullptr;
        if (node && node->ultimate_alias_target()->decl == cfun->decl && is_interposable(node)) {
            gimple_call_set_fndecl(stmt, redeclare(callee));
            update_stmt(stmt);
        }
    });
    mark_virtual_operands_for_renaming(cfun);
    return TODO_update_ssa_only_virtuals | TODO_rebuild_cgraph_edges;
}
