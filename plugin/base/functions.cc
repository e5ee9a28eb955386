#include "plugin/base/functions.h"

std::vector<cgraph_node *> functions_with_bodies()
{
    std::vector<cgraph_node *> nodes;
    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION (node)
        if (gimple_has_body_p(node->decl) && !node->thunk &&
            (!node->clone_of || node->decl != node->clone_of->decl))
            nodes.push_back(node);
    std::reverse(nodes.begin(), nodes.end());
    return nodes;
}

void finish_function_edits()
{
    free_dominance_info(CDI_DOMINATORS);
    free_dominance_info(CDI_POST_DOMINATORS);
    cleanup_tree_cfg(TODO_update_ssa);
    update_ssa(TODO_update_ssa);
    cgraph_edge::rebuild_edges();
    free_dominance_info(CDI_DOMINATORS);
}

const char *source_file(tree decl)
{
    const char *file = DECL_SOURCE_FILE(decl);
    return file ? file : main_input_filename;
}
