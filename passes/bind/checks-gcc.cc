/* Each object has a list of the functions to check, and two constructors.  The first goes through
   the list.  The second, once all objects have done so, declares the module bound unless one
   objected.  Until then the program makes its usual calls.

   The unit that defines a function gives it a *binding*, with three addresses:

       0   where the dynamic linker says that it is.  This is in data and not in the GOT, or GNU ld
           would change the PLT as well.
       8   the definition, which must be the same
       12  where a call from that unit goes.  One from the unit that checks must go there too, which
           it does not under --wrap or .symver.

   A unit that calls a direct name has a weak stand-in for it, which makes the usual call, and an
   empty binding.  So nothing breaks if the function proves to be in another module, or nowhere.

   --gc-sections must drop what it does at -O2, for dead code may refer to undefined symbols.  So
   each item has a section of its own, and an entry of the list is kept by the functions that make
   the usual call: wherever a bound call can run, so can that.  Linkers leave an object's sections
   in their order.  If one has not, the module is not bound.  */
#include "passes/bind/checks-gcc.h"

#include "passes/bind/state-gcc.h"
#include "plugin/base/arguments.h"
#include "plugin/base/ir.h"

namespace
{

const char checked_attribute[] = "arcprof checked";

/* By assembler name.  */
std::set<std::string> offered, called_directly;

const char constructors[] = R"(
	.hidden __arcprof_binding
	.section .text.startup, "ax", @progbits
.Larcprof_compare:
	endbr64
	leaq .Larcprof_checks(%rip), %rsi
	leaq .Larcprof_checks_end(%rip), %rcx
	subq %rsi, %rcx
	cmpq $?, %rcx
	ja 2f
	jmp 4f
1:	movslq (%rsi), %rdi
	addq %rsi, %rdi
	movslq 8(%rdi), %rax
	testq %rax, %rax
	jz 3f
	leaq 8(%rdi,%rax), %rax
	cmpq (%rdi), %rax
	jne 2f
	leal 12(%rdi), %eax
	addl 12(%rdi), %eax
	leal 4(%rsi), %edx
	addl 4(%rsi), %edx
	cmpl %eax, %edx
	jne 2f
3:	addq $8, %rsi
4:	subq $8, %rcx
	jae 1b
	ret
2:	movb $2, __arcprof_binding(%rip)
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
	.section .rodata.arcprof, "a", @progbits
.Larcprof_no_binding:
	.quad 0, 0
.Larcprof_checks:
)";

/* Writes TEXT, with NAME for each '?'.  */
void emit(const char *text, const std::string &name)
{
    for (; *text; text++)
        *text == '?' ? fputs(name.c_str(), asm_out_file) : fputc(*text, asm_out_file);
}

bool was_written(const cgraph_node *node)
{
    return TREE_ASM_WRITTEN(node->decl) && !node->in_other_partition && !node->inlined_to;
}

/* Aliases and clones share the attribute.  */
bool is_checked(tree decl)
{
    return TREE_PUBLIC(decl) && DECL_VISIBILITY(decl) == VISIBILITY_DEFAULT &&
           has_any_attribute(decl, {checked_attribute});
}

void emit_binding(const std::string &name)
{
    emit("\t.section .data.rel.ro.?.binding, \"aw\", @progbits\n\t.balign 8\n"
         "\t.set .Larcprof_own.?, ?\n.Larcprof_binding.?:\n"
         "\t.quad ?\n\t.long .Larcprof_own.? - ., ?@PLT\n",
         name);
}

void emit_direct_name(cgraph_node *node, const std::string &name)
{
    emit("\t.globl ?.direct, ?.binding\n\t.hidden ?.direct, ?.binding\n"
         "\t.set ?.binding, .Larcprof_binding.?\n\t.set ?.direct, ",
         name);
    tree version = private_version_of(node->ultimate_alias_target()->decl);
    emit("?\n", version ? assembler_name(version) : name);
    /* So that debuggers and profilers show the function's own name.  */
    emit("\t.type ?.direct, @notype\n\t.size ?.direct, 0\n", name);
}

void emit_stand_in(const std::string &name)
{
    emit("\t.section .text.unlikely.?.direct, \"ax\", @progbits\n"
         "\t.weak ?.direct, ?.binding\n\t.hidden ?.direct, ?.binding\n"
         "\t.set ?.binding, .Larcprof_no_binding\n\t.type ?.direct, @function\n"
         "?.direct:\n\tjmp (?)@PLT\n",
         name);
}

/* An LTO link has dropped the dead code itself.  */
void start_entry(const std::string &name)
{
    if (!in_lto_p)
        emit("\t.section .rodata.arcprof.check.?, \"a\", @progbits\n.Larcprof_check.?:\n", name);
}

void emit_list(const std::set<std::string> &checked)
{
    const unsigned entry_size = 8;
    emit(constructors, std::to_string(entry_size * (checked.size() + called_directly.size())));
    for (const std::string &name : checked) {
        start_entry(name);
        emit("\t.long .Larcprof_binding.? - ., ?@PLT\n", name);
    }
    /* The assembler may work out a difference by itself, even from a weak symbol.  */
    for (const std::string &name : called_directly) {
        start_entry(name);
        emit("\t.reloc ., R_X86_64_PC32, ?.binding\n\t.long 0, ?@PLT\n", name);
    }
    fputs("\t.section .rodata.arcprof.end, \"a\", @progbits\n.Larcprof_checks_end:\n\t.quad 0\n",
          asm_out_file);
}

void emit_checks(void *, void *)
{
    std::map<std::string, cgraph_node *> defined;
    std::set<std::string> checked;
    cgraph_node *node;
    FOR_EACH_FUNCTION (node) {
        if (!was_written(node))
            continue;
        std::string name = assembler_name(node->decl);
        if (is_checked(node->decl))
            checked.insert(name);
        if (is_checked(node->decl) || offered.count(name))
            defined[name] = node;
    }
    if ((defined.empty() && called_directly.empty()) || seen_error())
        return;

    fputs("\t.att_syntax\n\t.pushsection .text\n", asm_out_file);
    for (const auto &each : defined) {
        emit_binding(each.first);
        if (offered.count(each.first))
            emit_direct_name(each.second, each.first);
    }
    std::for_each(called_directly.begin(), called_directly.end(), emit_stand_in);
    if (!checked.empty() || !called_directly.empty())
        emit_list(checked);
    fputs("\t.popsection\n", asm_out_file);
}

} // namespace

void check_binding_of(cgraph_node *node)
{
    if (!node->definition)
        called_directly.insert(assembler_name(node->decl));
    else if (!has_any_attribute(node->decl, {checked_attribute}))
        add_attribute(node->decl, checked_attribute);
}

void offer_direct_name(cgraph_node *node)
{
    offered.insert(assembler_name(node->decl));
}

cgraph_node *direct_name_of(cgraph_node *node)
{
    static std::map<cgraph_node *, cgraph_node *> made;
    cgraph_node *&direct = made[node];
    if (direct)
        return direct;
    tree name = get_identifier(ACONCAT((assembler_name(node->decl), ".direct", nullptr)));
    tree decl = copy_node(node->decl);
    SET_DECL_ASSEMBLER_NAME(decl, name);
    SET_DECL_RTL(decl, nullptr);
    DECL_VISIBILITY(decl) = VISIBILITY_HIDDEN;
    DECL_VISIBILITY_SPECIFIED(decl) = 1;
    direct = cgraph_node::get_create(decl);
    /* This lets a call's edge lead here while its statement still has the old name.  */
    direct->former_clone_of = node->decl;
    return direct;
}

bool keeps_checks()
{
    return has_binding_state() && !in_lto_p;
}

unsigned keep_checks()
{
    std::set<std::string> names;
    for_each_symbol([&](const_rtx symbol) {
        tree decl = SYMBOL_REF_DECL(symbol);
        if (decl && TREE_CODE(decl) == FUNCTION_DECL &&
            (is_checked(decl) || called_directly.count(assembler_name(decl))))
            names.insert(assembler_name(decl));
    });
    for (const std::string &name : names)
        emit_insn_after_noloc(assembly_pattern(".reloc ., BFD_RELOC_NONE, .Larcprof_check." + name),
                              get_insns(), nullptr);
    return 0;
}

void register_binding_callbacks()
{
    register_callback(plugin_name, PLUGIN_FINISH_UNIT, emit_checks, nullptr);
}
