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
   empty binding.  So nothing breaks if the function proves to be in another module, or nowhere.  */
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
	je 3f
2:	movb $2, __arcprof_binding(%rip)
3:	addq $8, %rsi
	cmpl $0, (%rsi)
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
	.section .rodata
	.balign 8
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
    return TREE_ASM_WRITTEN(node->decl) && !node->in_other_partition && !node->inlined_to &&
           TREE_PUBLIC(node->decl);
}

/* Aliases and clones share the attribute.  */
bool is_checked_here(const cgraph_node *node)
{
    return DECL_VISIBILITY(node->decl) == VISIBILITY_DEFAULT &&
           has_any_attribute(node->decl, {checked_attribute});
}

void emit_binding(const std::string &name)
{
    emit("\t.set .Larcprof_own.?, ?\n.Larcprof_binding.?:\n"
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
    emit("\t.weak ?.direct, ?.binding\n\t.hidden ?.direct, ?.binding\n"
         "\t.set ?.binding, .Larcprof_no_binding\n\t.type ?.direct, @function\n"
         "?.direct:\n\tjmp (?)@PLT\n",
         name);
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
        if (is_checked_here(node))
            checked.insert(name);
        if (is_checked_here(node) || offered.count(name))
            defined[name] = node;
    }
    if ((defined.empty() && called_directly.empty()) || seen_error())
        return;

    fputs("\t.att_syntax\n\t.pushsection .data.rel.ro, \"aw\", @progbits\n\t.balign 8\n",
          asm_out_file);
    for (const auto &each : defined) {
        emit_binding(each.first);
        if (offered.count(each.first))
            emit_direct_name(each.second, each.first);
    }
    if (!checked.empty() || !called_directly.empty()) {
        fputs("\t.section .text.unlikely, \"ax\", @progbits\n", asm_out_file);
        std::for_each(called_directly.begin(), called_directly.end(), emit_stand_in);
        fputs(constructors, asm_out_file);
        for (const std::string &name : checked)
            emit("\t.long .Larcprof_binding.? - ., ?@PLT\n", name);
        /* The assembler would work out a difference within a section, even from a weak symbol.  */
        for (const std::string &name : called_directly)
            emit("\t.reloc ., R_X86_64_PC32, ?.binding\n\t.long 0, ?@PLT\n", name);
        fputs("\t.long 0\n", asm_out_file);
    }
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
    tree name = get_identifier(ACONCAT((assembler_name(node->decl), ".direct", nullptr)));
    if (cgraph_node *found = cgraph_node::get_for_asmname(name))
        return found;
    tree decl = copy_node(node->decl);
    SET_DECL_ASSEMBLER_NAME(decl, name);
    SET_DECL_RTL(decl, nullptr);
    DECL_VISIBILITY(decl) = VISIBILITY_HIDDEN;
    DECL_VISIBILITY_SPECIFIED(decl) = 1;
    cgraph_node *direct = cgraph_node::get_create(decl);
    /* This lets a call's edge lead here while its statement still has the old name.  */
    direct->former_clone_of = node->decl;
    return direct;
}

void register_binding_callbacks()
{
    register_callback(plugin_name, PLUGIN_FINISH_UNIT, emit_checks, nullptr);
}
