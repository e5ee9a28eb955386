#include "plugin/instrument/constants.h"

#include "plugin/base/functions.h"

extern "C" {
#include "runtime/include/arcprof-values.h"
}

namespace
{

/* Bytes.  The runtime searches the constants one by one, and a larger variable is a table of data
   rather than of settings.  */
const HOST_WIDE_INT greatest_variable = 512;

tree note_constant(tree *part, int *, void *constants)
{
    if (TREE_CODE(*part) == INTEGER_CST && INTEGRAL_TYPE_P(TREE_TYPE(*part)) &&
        TYPE_PRECISION(TREE_TYPE(*part)) <= 64) {
        uint64_t value = wi::to_widest(*part).to_uhwi();
        if (!value_is_simple(value))
            static_cast<std::set<uint64_t> *>(constants)->insert(value);
    }
    return NULL_TREE;
}

/* An operand of arithmetic or of a test goes nowhere as it is.  */
void note_block(basic_block bb, std::set<uint64_t> *constants)
{
    for (gphi_iterator i = gsi_start_phis(bb); !gsi_end_p(i); gsi_next(&i))
        for (unsigned k = 0; k < gimple_phi_num_args(i.phi()); k++)
            note_constant(gimple_phi_arg_def_ptr(i.phi(), k), nullptr, constants);
    for (gimple_stmt_iterator i = gsi_start_bb(bb); !gsi_end_p(i); gsi_next(&i)) {
        gimple *stmt = gsi_stmt(i);
        if (is_gimple_call(stmt) || gimple_assign_single_p(stmt) || is_a<greturn *>(stmt))
            for (unsigned k = 0; k < gimple_num_ops(stmt); k++)
                if (gimple_op(stmt, k))
                    note_constant(gimple_op_ptr(stmt, k), nullptr, constants);
    }
}

} // namespace

std::set<uint64_t> source_constants()
{
    std::set<uint64_t> constants;
    basic_block bb;
    for (cgraph_node *node : functions_with_bodies())
        FOR_EACH_BB_FN (bb, DECL_STRUCT_FUNCTION(node->decl))
            note_block(bb, &constants);
    varpool_node *variable;
    FOR_EACH_DEFINED_VARIABLE(variable)
    if (int_size_in_bytes(TREE_TYPE(variable->decl)) <= greatest_variable)
        walk_tree_without_duplicates(&DECL_INITIAL(variable->decl), note_constant, &constants);
    return constants;
}
