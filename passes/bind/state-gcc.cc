/* The answer is one hidden byte.  Each object has a table that pairs the address of a function, as
   the dynamic linker gives it, with that of its own definition; and two constructors.  The first
   compares the pairs.  The second, once all objects have done so, declares the module bound unless
   one objected.  Until then the program makes its usual calls.

   The addresses are in data and not in the GOT, or GNU ld would change the PLT as well.  */
#include "passes/bind/state-gcc.h"

#include "passes/fast-form-gcc.h"
#include "plugin/base/arguments.h"
#include "plugin/base/ir.h"

#define STATE "__arcprof_binding"

namespace
{

/* The assembly below has these numbers too.  */
enum state {
    NOT_YET_KNOWN,
    BOUND,
    INTERPOSED
};

const char checked_attribute[] = "arcprof checked";
const char version_attribute[] = "arcprof version";

const char constructors[] = R"(
	.att_syntax
	.hidden __arcprof_binding
	.pushsection .text.startup, "ax", @progbits
.Larcprof_compare:
	endbr64
	leaq .Larcprof_pairs(%rip), %rax
1:	leaq 8(%rax), %rdx
	addq (%rdx), %rdx
	cmpq (%rax), %rdx
	je 2f
	movb $2, __arcprof_binding(%rip)
2:	addq $16, %rax
	cmpq $0, 8(%rax)
	jne 1b
	ret
.Larcprof_declare:
	endbr64
	cmpb $0, __arcprof_binding(%rip)
	jne 1f
	movb $1, __arcprof_binding(%rip)
1:	ret
	.section .init_array.00001, "aw", @init_array
	.balign 8
	.quad .Larcprof_compare
	.section .init_array.00002, "aw", @init_array
	.balign 8
	.quad .Larcprof_declare
	.section .data.rel.ro, "aw", @progbits
	.balign 8
.Larcprof_pairs:
)";

symtab_node *find_state()
{
    tree name = maybe_get_identifier(STATE);
    return name ? symtab_node::get_for_asmname(name) : nullptr;
}

/* It is in GCC's own form, so that an LTO link that lacks the plugin still defines it.  */
tree state_variable()
{
    if (symtab_node *found = find_state())
        return found->decl;
    tree decl =
        build_decl(BUILTINS_LOCATION, VAR_DECL, get_identifier(STATE), unsigned_char_type_node);
    SET_DECL_ASSEMBLER_NAME(decl, DECL_NAME(decl));
    TREE_STATIC(decl) = TREE_PUBLIC(decl) = TREE_USED(decl) = DECL_WEAK(decl) = 1;
    DECL_ARTIFICIAL(decl) = DECL_IGNORED_P(decl) = DECL_PRESERVE_P(decl) = 1;
    DECL_VISIBILITY(decl) = VISIBILITY_HIDDEN;
    DECL_VISIBILITY_SPECIFIED(decl) = 1;
    varpool_node::finalize_decl(decl);
    varpool_node::get(decl)->externally_visible = true;
    return decl;
}

/* Aliases and clones share the attribute.  */
bool is_checked_here(cgraph_node *node)
{
    tree decl = node->decl;
    return TREE_ASM_WRITTEN(decl) && !node->in_other_partition && !node->inlined_to &&
           TREE_PUBLIC(decl) && DECL_VISIBILITY(decl) == VISIBILITY_DEFAULT &&
           has_any_attribute(decl, {checked_attribute});
}

void emit_checks(void *, void *)
{
    std::set<std::string> names;
    cgraph_node *node;
    FOR_EACH_FUNCTION (node)
        if (is_checked_here(node))
            names.insert(assembler_name(node->decl));
    if (names.empty() || seen_error())
        return;
    fputs(constructors, asm_out_file);
    unsigned n = 0;
    for (const std::string &name : names) {
        fprintf(asm_out_file, "\t.set .Larcprof_own%u, %s\n\t.quad %s, .Larcprof_own%u - .\n", n,
                name.c_str(), name.c_str(), n);
        n++;
    }
    fputs("\t.quad 0, 0\n\t.popsection\n", asm_out_file);
}

tree version_of(tree decl)
{
    tree attribute = lookup_attribute(version_attribute, DECL_ATTRIBUTES(decl));
    return attribute ? TREE_VALUE(TREE_VALUE(attribute)) : NULL_TREE;
}

/* As it is, with all its parameters.  */
void keep(cgraph_node *version)
{
    version->mark_force_output();
    version->local = false;
}

} // namespace

bool has_binding_state()
{
    return maybe_get_identifier(STATE);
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
    if (!source || !VAR_P(source) || !DECL_NAME(source) || !id_equal(DECL_NAME(source), STATE))
        return false;
    gcc_assert(gimple_cond_code(test) == EQ_EXPR && integer_onep(gimple_cond_rhs(test)));
    return true;
}

void check_binding_of(cgraph_node *node)
{
    if (!has_any_attribute(node->decl, {checked_attribute}))
        add_attribute(node->decl, checked_attribute);
}

void guard_entry(cgraph_node *node, cgraph_node *version, bool is_needed)
{
    DECL_ATTRIBUTES(node->decl) =
        tree_cons(get_identifier(version_attribute), build_tree_list(NULL_TREE, version->decl),
                  DECL_ATTRIBUTES(node->decl));
    if (is_needed)
        keep(version);
}

unsigned settle_entry_guards()
{
    symtab->remove_unreachable_nodes(nullptr);
    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION (node) {
        if (node->inlined_to || !version_of(node->decl))
            continue;
        cgraph_node *version = cgraph_node::get(version_of(node->decl));
        /* A clone of the original has other parameters.  */
        if (node->clone_of || !version || !version->definition || version->inlined_to) {
            DECL_ATTRIBUTES(node->decl) =
                remove_attribute(version_attribute, copy_list(DECL_ATTRIBUTES(node->decl)));
            continue;
        }
        keep(version);
        /* This lets an LTO link put the two in different partitions.  */
        node->create_reference(version, IPA_REF_ADDR);
    }
    return 0;
}

bool has_entry_guard()
{
    return version_of(cfun->decl);
}

unsigned emit_entry_guard()
{
    /* The mark of an indirect branch's target must stay first.  */
    rtx_insn *last = get_insns();
    gcc_assert(NOTE_P(last));
    for (rtx_insn *insn = last;
         insn && (NOTE_P(insn) || DEBUG_INSN_P(insn) || is_branch_mark(insn));
         insn = NEXT_INSN(insn))
        last = is_branch_mark(insn) ? insn : last;
    /* cmpb $1, STATE(%rip), in either of the assembler's dialects.  */
    std::string text = ".byte 0x80, 0x3d\n\t.long " STATE " - . - 5\n\t.byte 1\n\tje ";
    text += assembler_name(version_of(cfun->decl));
    rtx_insn *guard = emit_insn_after_noloc(
        gen_rtx_ASM_INPUT_loc(VOIDmode, ggc_strdup(text.c_str()), BUILTINS_LOCATION), last,
        nullptr);
    INSN_LOCATION(guard) = DECL_SOURCE_LOCATION(cfun->decl);
    /* Callers must not rely on what this body leaves of their registers, or needs of the stack.  */
    add_attribute(cfun->decl, "noipa");
    return 0;
}

void register_binding_callbacks()
{
    register_callback(plugin_name, PLUGIN_FINISH_UNIT, emit_checks, nullptr);
}
