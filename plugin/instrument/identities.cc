/* The list is written as assembly once the unit is done.  A table that GCC knew of would keep
   functions alive that it wants to remove, and refer to some that nobody defines.  */
#include "plugin/instrument/identities.h"

#include "plugin/base/arguments.h"
#include "plugin/base/driver.h"
#include "plugin/base/ir.h"
#include "plugin/instrument/retention.h"

extern "C" {
#include "profdb/profile/record.h"
#include "runtime/include/arcprof-raw.h"
}

namespace
{

/* LTO carries it to the link, where functions may have other names.  */
const char identity_attribute[] = "arcprof identity";

uint64_t identity_of(cgraph_node *node)
{
    tree decl = node->ultimate_alias_target()->decl;
    tree noted = lookup_attribute(identity_attribute, DECL_ATTRIBUTES(decl));
    return noted ? TREE_INT_CST_LOW(TREE_VALUE(TREE_VALUE(noted)))
                 : function_identity(assembler_name(decl), 0);
}

bool may_be_pointed_to(cgraph_node *node)
{
    tree decl = node->decl;
    if (node->inlined_to || node->weakref || !DECL_ASSEMBLER_NAME_SET_P(decl) ||
        !TREE_SYMBOL_REFERENCED(DECL_ASSEMBLER_NAME(decl)))
        return false;
    /* The linker may discard the group, and a private name goes with it.  */
    if (!TREE_PUBLIC(decl) && node->get_comdat_group())
        return false;
    bool found_by_dlsym = may_be_shared() && TREE_ASM_WRITTEN(decl) && TREE_PUBLIC(decl) &&
                          !DECL_COMDAT(decl) && DECL_VISIBILITY(decl) == VISIBILITY_DEFAULT;
    return node->address_taken || found_by_dlsym;
}

/* Each entry is a struct listing of runtime/identities.c.  */
void list_functions(void *, void *)
{
    if (!asm_out_file || seen_error())
        return;
    std::vector<cgraph_node *> listed;
    cgraph_node *node;
    FOR_EACH_FUNCTION (node)
        if (may_be_pointed_to(node))
            listed.push_back(node);
    if (listed.empty())
        return;
    const char label[] = ".Larcprof_functions";
    fprintf(asm_out_file, "\t.pushsection %s, \"aw\", %%progbits\n\t.balign 8\n%s:\n",
            ARCPROF_FUNCTIONS_SECTION, label);
    for (cgraph_node *function : listed) {
        fputs("\t.dc.a ", asm_out_file);
        assemble_name(asm_out_file, IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(function->decl)));
        fprintf(asm_out_file, "\n\t.balign 8\n\t.quad %#" PRIx64 "\n", identity_of(function));
    }
    fputs("\t.popsection\n", asm_out_file);
    retain_sections_of({label});
}

} // namespace

void note_identity(cgraph_node *node, uint64_t identity)
{
    add_attribute(node->decl, identity_attribute, identity);
}

void register_identity_callbacks()
{
    register_callback(plugin_name, PLUGIN_FINISH_UNIT, list_functions, nullptr);
}
