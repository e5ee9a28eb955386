#include "plugin/record/referents.h"

#include "plugin/base/ir.h"

extern "C" {
#include "profdb/base/hash.h"
}

#include <libiberty/demangle.h>

namespace
{

void add(referents *all, const char *name, uint64_t place)
{
    *all = {uint32_t(hash_string(all->names, name)), uint32_t(hash_word(all->places, place))};
}

/* Its place is that in the virtual table.  */
void add_method(referents *all, tree reference)
{
    tree bases = TYPE_BINFO(obj_type_ref_class(reference));
    int slot = tree_to_shwi(OBJ_TYPE_REF_TOKEN(reference));
    if (tree entry = bases ? chain_index(slot, BINFO_VIRTUALS(bases)) : NULL_TREE)
        add(all, IDENTIFIER_POINTER(DECL_NAME(TREE_VALUE(entry))), slot);
}

/* Its place is its line, and the arguments that tell a template's instances apart.  The name of a
   type_info object leads to its type.  */
void add_variable(referents *all, tree variable)
{
    const char *name = assembler_name(variable);
    bool is_type = strncmp(name, "_ZTI", strlen("_ZTI")) == 0;
    char *plain = is_type || !DECL_ARTIFICIAL(variable) ? cplus_demangle_v3(name, 0) : nullptr;
    if (!plain)
        return;
    tree type = is_type && DECL_NAME(variable) ? TREE_TYPE(DECL_NAME(variable)) : NULL_TREE;
    tree declared = type && TYPE_STUB_DECL(type) ? TYPE_STUB_DECL(type) : variable;
    add(all, name, hash_string(DECL_SOURCE_LINE(declared), strchrnul(plain, '<')));
    free(plain);
}

tree visit(tree *part, int *, void *all)
{
    if (TREE_CODE(*part) == OBJ_TYPE_REF && virtual_method_call_p(*part))
        add_method(static_cast<referents *>(all), *part);
    else if (VAR_P(*part) && is_global_var(*part) && DECL_NAME(*part) &&
             !decl_function_context(*part))
        add_variable(static_cast<referents *>(all), *part);
    return NULL_TREE;
}

} // namespace

referents find_referents(const std::vector<gimple *> &statements)
{
    referents all = {};
    for (gimple *stmt : statements)
        for (unsigned i = 0; i < gimple_num_ops(stmt); i++)
            walk_tree(gimple_op_ptr(stmt, i), visit, &all, nullptr);
    return all;
}
