/* The list is written as assembly once the unit is done.  A table that GCC knew of would keep
   functions alive that it wants to remove, and refer to some that nobody defines.

   The linker must keep nothing alive for it either.  So each entry has a section of its own, to
   which only the function itself refers; or, if that is defined elsewhere, whatever takes its
   address.  */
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
    /* A pointer to an IFUNC holds what its resolver chose.  An entry would have the loader run that
       before the PLT is ready.  */
    if (node->ifunc_resolver)
        return false;
    /* The linker may discard the group, and a private name goes with it.  */
    if (!TREE_PUBLIC(decl) && node->get_comdat_group())
        return false;
    /* Linux frees that code, and gives its addresses to other.  */
    const char *section = node->get_section();
    if (arguments.is_linux && section && (strstr(section, "init.") || strstr(section, "exit.")))
        return false;
    bool found_by_dlsym =
        may_be_shared() && TREE_ASM_WRITTEN(decl) && is_exported(decl) && !DECL_COMDAT(decl);
    return node->address_taken || found_by_dlsym;
}

/* The assembler names of the functions that take a function's address, by its own.  */
std::map<std::string, std::set<std::string>> takers;

std::string raw_name(tree decl)
{
    return IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(decl));
}

bool note_address(gimple *, tree object, tree, void *)
{
    if (TREE_CODE(object) == FUNCTION_DECL)
        takers[raw_name(object)].insert(raw_name(current_function_decl));
    return false;
}

std::set<std::string> keepers_of(cgraph_node *function)
{
    if (is_written_here(function) && !function->alias)
        return {raw_name(function->decl)};
    std::set<std::string> keepers = takers[raw_name(function->decl)];
    ipa_ref *reference;
    for (unsigned i = 0; function->iterate_referring(i, reference); i++)
        if (is_a<varpool_node *>(reference->referring) && is_written_here(reference->referring))
            keepers.insert(raw_name(reference->referring->decl));
    if (is_written_here(function) && is_written_here(function->ultimate_alias_target()))
        keepers.insert(raw_name(function->ultimate_alias_target()->decl));
    return keepers;
}

/* Each entry is a struct arcprof_listing.  */
void list_functions(void *, void *)
{
    if (!asm_out_file || seen_error())
        return;
    unsigned number = 0;
    cgraph_node *node;
    FOR_EACH_FUNCTION (node) {
        if (!may_be_pointed_to(node))
            continue;
        std::string label = ".Larcprof_function" + std::to_string(++number);
        fprintf(asm_out_file,
                "\t.pushsection %s, \"aw\", %%progbits, unique, %u\n\t.balign 8\n%s:\n\t.dc.a ",
                ARCPROF_FUNCTIONS_SECTION, number, label.c_str());
        assemble_name(asm_out_file, raw_name(node->decl).c_str());
        fprintf(asm_out_file, "\n\t.balign 8\n\t.quad %#" PRIx64 ", %#" PRIx64 "\n\t.popsection\n",
                identity_of(node), ~identity_of(node));
        if (arguments.is_linux)
            continue;
        for (const std::string &keeper : keepers_of(node))
            emit_reference(keeper.c_str(), label.c_str());
    }
}

} // namespace

void note_identity(cgraph_node *node, uint64_t identity)
{
    add_attribute(node->decl, identity_attribute, identity);
}

void note_taken_addresses()
{
    basic_block bb;
    FOR_EACH_BB_FN (bb, cfun)
        for (gphi_iterator i = gsi_start_phis(bb); !gsi_end_p(i); gsi_next(&i))
            walk_stmt_load_store_addr_ops(i.phi(), nullptr, nullptr, nullptr, note_address);
    for_each_statement([](gimple *stmt) {
        if (!is_gimple_debug(stmt))
            walk_stmt_load_store_addr_ops(stmt, nullptr, nullptr, nullptr, note_address);
    });
}

void register_identity_callbacks()
{
    register_callback(plugin_name, PLUGIN_FINISH_UNIT, list_functions, nullptr);
}
