#include "plugin/use/recursive-clones.h"

#include "plugin/base/arguments.h"
#include "plugin/base/gcc.h"

/* A clone inherits it, and it keeps the options from the garbage collector.  */
static const char own_options_attribute[] = "arcprof own options";

static void turn_off_cloning(tree decl)
{
    if (!opt_for_fn(decl, flag_ipa_cp_clone))
        return;
    tree &options = DECL_FUNCTION_SPECIFIC_OPTIMIZATION(decl);
    DECL_ATTRIBUTES(decl) = tree_cons(get_identifier(own_options_attribute),
                                      build_tree_list(NULL_TREE, options), DECL_ATTRIBUTES(decl));
    options = copy_node(options ? options : optimization_default_node);
    TREE_OPTIMIZATION(options)->x_flag_ipa_cp_clone = 0;
}

bool limits_recursive_clones()
{
    return arguments.use && cloning_asserts_on_counts();
}

unsigned limit_recursive_clones()
{
    std::vector<cgraph_node *> order(symtab->cgraph_count);
    ipa_reduced_postorder(order.data(), true, nullptr);
    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION (node)
        for (cgraph_edge *call = node->callees; call; call = call->next_callee)
            if ((call->count.ipa().nonzero_p() || node->count.ipa().nonzero_p()) &&
                ipa_edge_within_scc(call))
                turn_off_cloning(call->callee->function_symbol()->decl);
    ipa_free_postorder_info();
    return 0;
}

unsigned restore_clone_options()
{
    cgraph_node *node;
    FOR_EACH_FUNCTION (node) {
        tree &attributes = DECL_ATTRIBUTES(node->decl);
        if (tree own = lookup_attribute(own_options_attribute, attributes)) {
            DECL_FUNCTION_SPECIFIC_OPTIMIZATION(node->decl) = TREE_VALUE(TREE_VALUE(own));
            attributes = remove_attribute(own_options_attribute, attributes);
        }
    }
    return 0;
}
