#include "plugin/code.h"

#include "plugin/unit.h"

namespace
{

/* Bytes of stack that may be spent twice, where the guard must call the clone and not jump.  */
const HOST_WIDE_INT greatest_doubled_frame = 64;

const char *obstacle_in(gimple *stmt)
{
    if (const glabel *label = dyn_cast<glabel *>(stmt))
        if (FORCED_LABEL(gimple_label_label(label)))
            return "it takes the address of a label";
    if (const gasm *assembly = dyn_cast<gasm *>(stmt))
        if (may_define_symbol(gimple_asm_string(assembly)))
            return "its assembly may define a symbol";
    for (built_in_function code :
         {BUILT_IN_RETURN_ADDRESS, BUILT_IN_FRAME_ADDRESS, BUILT_IN_APPLY_ARGS, BUILT_IN_RETURN,
          BUILT_IN_DWARF_CFA, BUILT_IN_EH_RETURN, BUILT_IN_UNWIND_INIT})
        if (gimple_call_builtin_p(stmt, code))
            return "it looks at its own frame";
    return nullptr;
}

const char *obstacle_in_declaration(tree decl)
{
    if (has_any_attribute(decl, {"noclone", "noipa", "always_inline", "interrupt", "naked",
                                 "returns_twice", "target_clones", "omp declare simd"}))
        return "an attribute forbids it";
    if (stdarg_p(TREE_TYPE(decl)))
        return "its arguments vary in number";
    if (DECL_STATIC_CHAIN(decl) || variably_modified_type_p(TREE_TYPE(decl), decl))
        return "it is nested in another";
    for (tree parameter = DECL_ARGUMENTS(decl); parameter; parameter = DECL_CHAIN(parameter))
        if (!tree_fits_uhwi_p(DECL_SIZE(parameter)) || TREE_ADDRESSABLE(TREE_TYPE(parameter)))
            return "an argument cannot be passed on";
    if (TREE_THIS_VOLATILE(decl))
        return "it does not return";
    return DECL_EXTERNAL(decl) ? "it is compiled elsewhere" : nullptr;
}

} // namespace

const char *obstacle_to_cloning()
{
    tree decl = current_function_decl;
    cgraph_node *node = cgraph_node::get(decl);
    if (const char *obstacle = obstacle_in_declaration(decl))
        return obstacle;
    if (!optimize || optimize_debug || flag_live_patching)
        return "the options forbid it";
    /* It pairs each entry with an exit, and the way out through the guard would have none.  */
    if (flag_sanitize & SANITIZE_THREAD)
        return "ThreadSanitizer follows its returns";
    if (!tree_versionable_function_p(decl) || cfun->calls_setjmp || node->function_version() ||
        node->comdat_local_p() || node->calls_comdat_local)
        return "GCC cannot copy it";
    if (!flag_optimize_sibling_calls && estimated_stack_frame_size(node) > greatest_doubled_frame)
        return "its large frame would stay under the clone's";
    basic_block bb;
    FOR_EACH_BB_FN (bb, cfun)
        for (gimple_stmt_iterator i = gsi_start_bb(bb); !gsi_end_p(i); gsi_next(&i))
            if (const char *obstacle = obstacle_in(gsi_stmt(i)))
                return obstacle;
    return nullptr;
}

void list_calls(struct record *record, const flow_map &map, uint64_t digest)
{
    std::vector<struct call> calls;
    for (uint32_t b = GRAPH_FIRST_BLOCK; b < map.blocks.size(); b++)
        for (gimple_stmt_iterator i = gsi_start_bb(map.blocks[b]); !gsi_end_p(i); gsi_next(&i)) {
            tree callee = is_gimple_call(gsi_stmt(i)) ? gimple_call_fndecl(gsi_stmt(i)) : NULL_TREE;
            if (!callee || fndecl_built_in_p(callee))
                continue;
            if (cgraph_node *node = cgraph_node::get(callee))
                callee = node->ultimate_alias_target()->decl;
            calls.push_back(
                {b, function_identity(assembler_name(callee), is_local(callee) ? digest : 0)});
        }
    record->n_calls = calls.size();
    record->calls = XDUPVEC(struct call, calls.data(), calls.size());
}

void describe_code(struct record *record, const flow_map &map, uint64_t digest)
{
    list_calls(record, map, digest);
    tree decl = current_function_decl;
    bool inlinable = optimize && !DECL_UNINLINABLE(decl) &&
                     cgraph_node::get(decl)->get_availability() > AVAIL_INTERPOSABLE;
    record->traits =
        (inlinable ? TRAIT_INLINABLE : 0) | (obstacle_to_cloning() ? 0 : TRAIT_CLONABLE);
}
