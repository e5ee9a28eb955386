#include "plugin/legality/hardening.h"

#include "plugin/base/ir.h"

bool declares_object_size(tree decl)
{
    if (has_any_attribute(decl, {"alloc_size"}))
        return true;
    rdwr_map accesses;
    init_attr_rdwr_indices(&accesses, TYPE_ATTRIBUTES(TREE_TYPE(decl)));
    /* An internal one stands for a parameter that is written as an array.  */
    for (const auto &access : accesses)
        if (access.second.sizarg != UINT_MAX && !access.second.internal_p)
            return true;
    return false;
}

/* The attributes name parameters by position, so GCC drops them with any parameter.  */
void keep_object_sizes()
{
    if (declares_object_size(cfun->decl))
        forbid_cloning();
}

bool has_own_hardening(const cgraph_node *node)
{
    return declares_object_size(node->decl) ||
           has_any_attribute(node->decl,
                             {"stack_protect", "zero_call_used_regs", "indirect_branch", "strub"});
}
