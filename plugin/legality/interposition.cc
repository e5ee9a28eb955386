#include "plugin/legality/interposition.h"

#include "plugin/base/ir.h"

static const char private_copy_attribute[] = "arcprof private copy";

static bool is_plain_public_definition(cgraph_node *node)
{
    cgraph_node *body = node->ultimate_alias_target();
    if (!flag_shlib || !node->definition || !TREE_PUBLIC(node->decl) || !body->has_gimple_body_p())
        return false;
    for (cgraph_node *name : {node, body})
        if (name->ifunc_resolver || name->function_version() || name->transparent_alias ||
            name->symver || name->get_comdat_group() || DECL_EXTERNAL(name->decl) ||
            has_any_attribute(name->decl,
                              {"noipa", "naked", "ifunc", "target_clones", "returns_twice"}))
            return false;
    return true;
}

/* One that is hidden and weak may be replaced too, but at the link, where no check would see.  */
bool is_interposable(cgraph_node *node)
{
    return node->get_availability() == AVAIL_INTERPOSABLE && is_exported(node->decl) &&
           is_plain_public_definition(node);
}

static bool may_be_weak(tree decl)
{
    for (const char *text : top_level_assembly())
        if (strstr(text, ".weak") && strstr(text, assembler_name(decl)))
            return true;
    return DECL_WEAK(decl);
}

/* Several units may have a weak definition.  */
bool can_have_direct_name(cgraph_node *node)
{
    return is_plain_public_definition(node) && !may_be_weak(node->decl);
}

cgraph_node *local_alias_of(cgraph_node *node)
{
    cgraph_node *alias = dyn_cast<cgraph_node *>(node->noninterposable_alias());
    gcc_assert(alias && alias->get_availability() > AVAIL_INTERPOSABLE);
    return alias;
}

void mark_as_private_copy(tree decl)
{
    add_attribute(decl, private_copy_attribute);
}

bool is_private_copy(tree decl)
{
    return has_any_attribute(decl, {private_copy_attribute});
}

bool is_bound_locally(const cgraph_edge *call)
{
    cgraph_node *callee = callee_of(call);
    return call->callee->get_availability() > AVAIL_INTERPOSABLE &&
           (is_interposable(callee) || is_private_copy(callee->decl));
}
