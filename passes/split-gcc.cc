/* Steering GCC's pass that splits functions, by hiding counts from it: a block whose count is a
   precise zero goes to the cold part.  That pass also repairs jumps and landing pads, with code
   that a plugin cannot call.  */
#include "passes/passes.h"
#include "plugin/counted-flow.h"
#include "plugin/untrained.h"

extern "C" {
#include "passes/split.h"
}

namespace
{

/* Known by its instruction, since GCC may move code to another function, as for OpenMP, and leave
   the variables behind.  */
tree find_own_label(tree *part, int *, void *)
{
    rtx label = TREE_CODE(*part) == LABEL_DECL ? DECL_RTL_IF_SET(*part) : NULL_RTX;
    return label && forced_labels->contains(as_a<rtx_insn *>(label)) ? *part : NULL_TREE;
}

tree find_difference(tree *part, int *, void *)
{
    return TREE_CODE(*part) == MINUS_EXPR || TREE_CODE(*part) == POINTER_DIFF_EXPR
               ? walk_tree(part, find_own_label, nullptr, nullptr)
               : NULL_TREE;
}

/* As in a table of &&a - &&b.  The assembler cannot subtract across sections.  */
bool subtracts_labels()
{
    if (vec_safe_is_empty(forced_labels))
        return false;
    for (varpool_node *variable = symtab->first_variable(); variable;
         variable = symtab->next_variable(variable)) {
        tree contents =
            decl_function_context(variable->decl) ? variable->get_constructor() : NULL_TREE;
        if (walk_tree(&contents, find_difference, nullptr, nullptr))
            return true;
    }
    return false;
}

} // namespace

/* If a cold part went to the function's own section, GCC would write its table of exception
   handlers with the wrong offsets.  */
bool has_one_section()
{
    return arguments.use &&
           (!flag_reorder_functions || is_untrained(current_function_decl) || subtracts_labels());
}

bool splits_function()
{
    tree decl = current_function_decl;
    /* Without section groups the linker could keep one part of an inline function and drop the
       other.  GDB cannot read a split main from an LTO link.  */
    return has_counts_for(FEATURE_SPLIT) && flag_reorder_blocks_and_partition &&
           !has_one_section() && optimize_function_for_speed_p(cfun) &&
           !has_any_attribute(decl, {"section", "naked"}) &&
           (!DECL_COMDAT_GROUP(decl) || HAVE_COMDAT_GROUP) &&
           !(in_lto_p && MAIN_NAME_P(DECL_NAME(decl)));
}

unsigned hide_cold_blocks()
{
    if (!splits_function())
        return 0;
    counted_flow flow;
    std::unique_ptr<bool[]> cold(new bool[flow.graph.n_blocks]);
    split_choose(&flow.graph, profile_weight(), cold.get());
    save_counts();
    unsigned n_cold = 0, n_rare = 0;
    for (uint32_t b = GRAPH_FIRST_BLOCK; b < flow.graph.n_blocks; b++) {
        if (!cold[b])
            continue;
        flow.map.blocks[b]->count = profile_count::zero();
        n_cold++;
        n_rare += flow.graph.blocks[b].count > 0;
    }
    if (n_cold)
        explain(DECL_SOURCE_LOCATION(current_function_decl),
                "split %u of %u blocks off '%s' (%u ran rarely, and the others never)", n_cold,
                flow.graph.n_blocks - GRAPH_FIRST_BLOCK,
                display_name(current_function_decl).c_str(), n_rare);
    return 0;
}
