/* A target may be static, so it gets a second name, made of its identity.  Both ends are weak: the
   link succeeds whatever has become of the function, and the call is made only if the pointer is to
   the very address that it goes to.  */
#include "passes/promote/far-targets-gcc.h"

#include "plugin/base/arguments.h"
#include "plugin/base/ir.h"
#include "plugin/use/counted-flow.h"

extern "C" {
#include "runtime/include/arcprof-values.h"
}

namespace
{

/* The identities of the functions on offer, by their assembler names.  */
std::map<std::string, uint64_t> offered_targets;

std::string far_name(uint64_t identity)
{
    char name[40];
    snprintf(name, sizeof name, "__arcprof_target_%016" PRIx64, identity);
    return name;
}

void name_far_targets(void *, void *)
{
    for (const auto &target : offered_targets) {
        symtab_node *node = symtab_node::get_for_asmname(get_identifier(target.first.c_str()));
        std::string name = far_name(target.second);
        if (asm_out_file && !seen_error() && node && TREE_ASM_WRITTEN(node->decl))
            fprintf(asm_out_file, "\t.weak %s\n\t.set %s, %s\n", name.c_str(), name.c_str(),
                    assembler_name(node->decl));
    }
}

} // namespace

void offer_far_targets(const trained_unit &unit)
{
    for (const auto &function : unit.by_identity) {
        cgraph_node *node = function.second;
        /* The kernel frees some sections, and lets no other code refer to them.  */
        if (node->definition && !DECL_EXTERNAL(node->decl) && !node->get_section() &&
            (node->address_taken || TREE_PUBLIC(node->decl)) &&
            executions(node->count) >= FEWEST_HOT_EXECUTIONS)
            offered_targets[IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(node->decl))] = function.first;
    }
    register_callback(plugin_name, PLUGIN_FINISH_UNIT, name_far_targets, nullptr);
}

cgraph_node *far_target(uint64_t identity, const gcall *call)
{
    tree name = get_identifier(far_name(identity).c_str());
    if (cgraph_node *known = cgraph_node::get_for_asmname(name))
        return known;
    tree decl = build_fn_decl(IDENTIFIER_POINTER(name), gimple_call_fntype(call));
    SET_DECL_ASSEMBLER_NAME(decl, name);
    DECL_IGNORED_P(decl) = 1;
    declare_weak(decl);
    return cgraph_node::get_create(decl);
}
