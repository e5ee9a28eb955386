#include "passes/bind/state-gcc.h"

#include "passes/entry-guard-gcc.h"
#include "passes/fast-form-gcc.h"
#include "plugin/base/ir.h"

namespace
{

const char version_attribute[] = "arcprof version";

symtab_node *find_state()
{
    tree name = maybe_get_identifier(BINDING_STATE);
    return name ? symtab_node::get_for_asmname(name) : nullptr;
}

/* It is in GCC's own form, so that an LTO link that lacks the plugin still defines it.  */
tree state_variable()
{
    if (symtab_node *found = find_state())
        return found->decl;
    tree decl = build_decl(BUILTINS_LOCATION, VAR_DECL, get_identifier(BINDING_STATE),
                           unsigned_char_type_node);
    SET_DECL_ASSEMBLER_NAME(decl, DECL_NAME(decl));
    TREE_STATIC(decl) = TREE_PUBLIC(decl) = TREE_USED(decl) = DECL_WEAK(decl) = 1;
    DECL_ARTIFICIAL(decl) = DECL_IGNORED_P(decl) = DECL_PRESERVE_P(decl) = 1;
    DECL_VISIBILITY(decl) = VISIBILITY_HIDDEN;
    DECL_VISIBILITY_SPECIFIED(decl) = 1;
    varpool_node::finalize_decl(decl);
    varpool_node::get(decl)->externally_visible = true;
    return decl;
}

} // namespace

bool has_binding_state()
{
    return maybe_get_identifier(BINDING_STATE);
}

gimple_seq build_binding_test()
{
    tree value = make_ssa_name(unsigned_char_type_node);
    return end_with_test(gimple_seq_alloc_with_stmt(gimple_build_assign(value, state_variable())),
                         EQ_EXPR, value, build_int_cst(unsigned_char_type_node, BOUND));
}

bool is_binding_test(const gcond *test)
{
    tree value = gimple_cond_lhs(test);
    gimple *load = TREE_CODE(value) == SSA_NAME ? SSA_NAME_DEF_STMT(value) : nullptr;
    tree source = load && gimple_assign_single_p(load) ? gimple_assign_rhs1(load) : NULL_TREE;
    if (source && TREE_CODE(source) == MEM_REF)
        source = get_base_address(source);
    if (!source || !VAR_P(source) || !DECL_NAME(source) ||
        !id_equal(DECL_NAME(source), BINDING_STATE))
        return false;
    gcc_assert(gimple_cond_code(test) == EQ_EXPR && integer_onep(gimple_cond_rhs(test)));
    return true;
}

/* GCC does not see the jump.  It must not take the version's callers for all that there are, or it
   would narrow the parameters to what they pass.  */
void guard_entry(cgraph_node *node, cgraph_node *version)
{
    DECL_ATTRIBUTES(node->decl) =
        tree_cons(get_identifier(version_attribute), build_tree_list(NULL_TREE, version->decl),
                  DECL_ATTRIBUTES(node->decl));
    version->mark_force_output();
    version->local = false;
}

unsigned settle_entry_guards()
{
    symtab->remove_unreachable_nodes(nullptr);
    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION (node) {
        if (node->inlined_to || !private_version_of(node->decl))
            continue;
        cgraph_node *version = cgraph_node::get(private_version_of(node->decl));
        /* A clone of the original has other parameters.  */
        if (node->clone_of) {
            drop_attribute(node->decl, version_attribute);
            continue;
        }
        gcc_assert(version && version->force_output);
        /* This lets an LTO link put the two in different partitions.  */
        node->create_reference(version, IPA_REF_ADDR);
    }
    return 0;
}

tree private_version_of(tree decl)
{
    tree attribute = lookup_attribute(version_attribute, DECL_ATTRIBUTES(decl));
    return attribute ? TREE_VALUE(TREE_VALUE(attribute)) : NULL_TREE;
}

bool has_entry_guard()
{
    return private_version_of(cfun->decl);
}

unsigned emit_entry_guard()
{
    jump_at_entry(BINDING_STATE, assembler_name(private_version_of(cfun->decl)));
    return 0;
}
