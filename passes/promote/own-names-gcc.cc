/* GCC tests the pointer against a local alias of the target, and calls that.  Should the pointer
   then prove to be the exported name, it takes the two for equal, and drops the test.  So the test
   is of NAME.own, a hidden name that only the assembler knows for the same code.  */
#include "passes/promote/own-names-gcc.h"

#include "plugin/base/arguments.h"
#include "plugin/base/ir.h"
#include "plugin/legality/interposition.h"

namespace
{

const char own_name_attribute[] = "arcprof own name";

cgraph_node *own_name_of(cgraph_node *node)
{
    tree name = get_identifier(ACONCAT((assembler_name(node->decl), ".own", nullptr)));
    if (cgraph_node *made = cgraph_node::get_for_asmname(name))
        return made;
    add_attribute(node->decl, own_name_attribute);
    tree decl = build_fn_decl(IDENTIFIER_POINTER(name), TREE_TYPE(node->decl));
    SET_DECL_ASSEMBLER_NAME(decl, name);
    TREE_NOTHROW(decl) = 0;
    DECL_VISIBILITY(decl) = VISIBILITY_HIDDEN;
    DECL_VISIBILITY_SPECIFIED(decl) = 1;
    return cgraph_node::get_create(decl);
}

void emit_own_names(void *, void *)
{
    cgraph_node *node;
    FOR_EACH_FUNCTION (node)
        if (!node->alias && is_written_here(node) && is_exported(node->decl) &&
            has_any_attribute(node->decl, {own_name_attribute})) {
            const char *name = assembler_name(node->decl);
            fprintf(asm_out_file, "\t.globl %s.own\n\t.hidden %s.own\n\t.set %s.own, %s\n", name,
                    name, name, name);
            /* So that debuggers and profilers show the function's usual name.  */
            fprintf(asm_out_file, "\t.type %s.own, %%notype\n\t.size %s.own, 0\n", name, name);
        }
}

} // namespace

bool guesses_exported_targets()
{
    return arguments.use && in_lto_p && flag_shlib;
}

unsigned test_by_own_names()
{
    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION (node)
        for (cgraph_edge *call = node->callees; call; call = call->next_callee) {
            symtab_node *tested =
                call->speculative ? call->speculative_call_target_ref()->referred : nullptr;
            cgraph_node *body =
                tested ? dyn_cast<cgraph_node *>(tested->ultimate_alias_target()) : nullptr;
            if (body && tested->get_availability() > AVAIL_INTERPOSABLE && is_interposable(body))
                test_speculation_against(call, own_name_of(body));
        }
    return 0;
}

void register_own_name_callbacks()
{
    register_callback(plugin_name, PLUGIN_FINISH_UNIT, emit_own_names, nullptr);
}
