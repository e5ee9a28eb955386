#include "plugin/legality/fragile.h"

#include "plugin/base/arguments.h"
#include "plugin/base/ir.h"

extern "C" {
#include "plugin/legality/assembly-symbols.h"
}

namespace
{

const char fragile_attribute[] = "arcprof fragile";
const char unbuildable_attribute[] = "arcprof unbuildable";
const char labels_attribute[] = "arcprof labels";

/* Few instructions take every kind of operand, but a variable never shows the mistake.  */
bool may_refuse_constant(gimple *stmt)
{
    const gasm *assembly = dyn_cast<gasm *>(stmt);
    for (unsigned i = 0;
         assembly && *gimple_asm_string(assembly) && i < gimple_asm_ninputs(assembly); i++)
        if (strpbrk(TREE_STRING_POINTER(TREE_VALUE(TREE_PURPOSE(gimple_asm_input_op(assembly, i)))),
                    "gX"))
            return true;
    return false;
}

bool can_fail_build(gimple *stmt)
{
    tree callee = is_gimple_call(stmt) ? gimple_call_fndecl(stmt) : NULL_TREE;
    return defines_symbol(stmt) || may_refuse_constant(stmt) ||
           (callee && has_any_attribute(callee, {"error"}));
}

/* Nearly all of Linux asks, to choose between equal forms.  Its checks call such an error.  */
bool makes_fragile(gimple *stmt)
{
    return can_fail_build(stmt) || reads_own_frame(stmt) ||
           (gimple_call_builtin_p(stmt, BUILT_IN_CONSTANT_P) && !arguments.is_linux);
}

bool has_mark(cgraph_node *node, const char *attribute)
{
    for (cgraph_edge *call = node->callees; call; call = call->next_callee)
        if (!call->inline_failed && has_mark(call->callee, attribute))
            return true;
    return has_any_attribute(node->decl, {attribute});
}

bool reaches_mark(cgraph_node *node, const char *attribute)
{
    hash_set<cgraph_node *> seen;
    for (std::vector<cgraph_node *> pending = {node}; !pending.empty();) {
        node = pending.back();
        pending.pop_back();
        if (has_mark(node, attribute))
            return true;
        for (cgraph_edge *call = node->callees; call; call = call->next_callee) {
            cgraph_node *callee = callee_of(call);
            if (callee->get_availability() > AVAIL_INTERPOSABLE && !seen.add(callee))
                pending.push_back(callee);
        }
    }
    return false;
}

} // namespace

bool defines_symbol(gimple *stmt)
{
    const gasm *assembly = dyn_cast<gasm *>(stmt);
    return assembly && may_define_symbol(gimple_asm_string(assembly));
}

bool reads_own_frame(gimple *stmt)
{
    for (built_in_function code :
         {BUILT_IN_RETURN_ADDRESS, BUILT_IN_FRAME_ADDRESS, BUILT_IN_APPLY_ARGS, BUILT_IN_RETURN,
          BUILT_IN_DWARF_CFA, BUILT_IN_EH_RETURN, BUILT_IN_UNWIND_INIT})
        if (gimple_call_builtin_p(stmt, code))
            return true;
    return false;
}

bool has_address_taken(gimple *stmt)
{
    const glabel *label = dyn_cast<glabel *>(stmt);
    return label &&
           (FORCED_LABEL(gimple_label_label(label)) || DECL_NONLOCAL(gimple_label_label(label)));
}

void mark_if_fragile()
{
    if (any_statement(makes_fragile))
        add_attribute(current_function_decl, fragile_attribute);
    if (any_statement(can_fail_build))
        add_attribute(current_function_decl, unbuildable_attribute);
    if (any_statement(has_address_taken)) {
        add_attribute(current_function_decl, labels_attribute);
        /* GCC 16 would clone it for a hot call's constants, and one body jump into the other.  */
        forbid_cloning();
    }
}

bool is_fragile(cgraph_node *node)
{
    return has_mark(node, fragile_attribute);
}

bool reaches_fragile_code(cgraph_node *node)
{
    return reaches_mark(node, fragile_attribute);
}

bool reaches_unbuildable_code(cgraph_node *node)
{
    return reaches_mark(node, unbuildable_attribute);
}

bool defines_symbol_in_assembly()
{
    return any_statement(defines_symbol);
}

bool hands_out_labels(cgraph_node *node)
{
    return has_mark(node, labels_attribute);
}
