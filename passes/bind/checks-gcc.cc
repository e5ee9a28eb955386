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
   the usual call: wherever a bound call can run, so can that.  The exception is a call in an inline
   function, of which the linker may take another object's copy; its callers keep the entry.

   Linkers leave an object's sections in their order.  The list starts with a row of sections that
   show whether this one has; if not, the module is not bound.  The names are the unit's own, as a
   partial link joins those that are equal; and so is the list's last word, against --icf.  */
#include "passes/bind/checks-gcc.h"

#include "passes/bind/state-gcc.h"
#include "plugin/base/arguments.h"
#include "plugin/base/ir.h"

extern "C" {
#include "profdb/base/hash.h"
}

namespace
{

const char checked_attribute[] = "arcprof checked";

/* By assembler name.  */
std::set<std::string> offered, called_directly;
std::map<std::string, std::set<std::string>> kept_by_callers;

/* So many sections do not stay in a row by chance.  */
const unsigned n_leading_sections = 8;

const char constructors[] = R"(
	.hidden __arcprof_binding
	.section .text.startup, "ax", @progbits
.Larcprof_compare:
	endbr64
	leaq .Larcprof_row0(%rip), %rsi
	leaq .Larcprof_checks(%rip), %rcx
5:	cmpl $4, (%rsi)
	jne 2f
	addq $4, %rsi
	cmpq %rcx, %rsi
	jne 5b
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
	.section .rodata.arcprof.none, "a", @progbits
.Larcprof_no_binding:
	.quad 0, 0
)";

/* Writes TEXT, with NAME for each '?'.  */
void emit(const char *text, const std::string &name)
{
    for (; *text; text++)
        *text == '?' ? fputs(name.c_str(), asm_out_file) : fputc(*text, asm_out_file);
}

/* Aliases and clones share the attribute.  */
bool is_checked(tree decl)
{
    return is_exported(decl) && has_any_attribute(decl, {checked_attribute});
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

/* Two objects that can be linked together differ in it.  */
uint64_t unit_stamp()
{
    uint64_t stamp = hash_string(0, lbasename(main_input_filename));
    symtab_node *symbol;
    FOR_EACH_DEFINED_SYMBOL (symbol)
        if (TREE_PUBLIC(symbol->decl) && TREE_ASM_WRITTEN(symbol->decl))
            stamp += hash_string(0, assembler_name(symbol->decl));
    return stamp;
}

void emit_list(const std::set<std::string> &checked)
{
    const unsigned entry_size = 8;
    emit(constructors, std::to_string(entry_size * (checked.size() + called_directly.size())));
    uint64_t stamp = unit_stamp();
    /* An LTO link has dropped the dead code itself.  */
    auto start_section = [&](const std::string &name) {
        fprintf(asm_out_file, "\t.section .rodata.arcprof.%" PRIx64 "%s%s, \"a\", @progbits\n",
                stamp, in_lto_p ? "" : ".", in_lto_p ? "" : name.c_str());
    };
    for (unsigned i = 0; i < n_leading_sections; i++) {
        start_section(std::to_string(i));
        fprintf(asm_out_file, ".Larcprof_row%u:\n\t.long .Larcprof_row%u - .\n", i, i + 1);
    }
    start_section("begin");
    fprintf(asm_out_file,
            ".Larcprof_row%u:\n\t.reloc ., BFD_RELOC_NONE, .Larcprof_checks_end\n\t.long "
            "4\n.Larcprof_checks:\n",
            n_leading_sections);
    for (const std::string &name : checked) {
        start_section("check." + name);
        emit(".Larcprof_check.?:\n\t.long .Larcprof_binding.? - ., ?@PLT\n", name);
    }
    /* The assembler may work out a difference by itself, even from a weak symbol.  */
    for (const std::string &name : called_directly) {
        start_section("check." + name);
        emit(".Larcprof_check.?:\n\t.reloc ., R_X86_64_PC32, ?.binding\n\t.long 0, ?@PLT\n", name);
    }
    start_section("end");
    fprintf(asm_out_file, ".Larcprof_checks_end:\n\t.quad %#" PRIx64 "\n", stamp);
}

void emit_checks(void *, void *)
{
    std::map<std::string, cgraph_node *> defined;
    std::set<std::string> checked;
    cgraph_node *node;
    FOR_EACH_FUNCTION (node) {
        if (!is_written_here(node) || node->inlined_to)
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

void keep_check_with_callers(cgraph_node *function, cgraph_node *checked)
{
    kept_by_callers[assembler_name(function->decl)].insert(assembler_name(checked->decl));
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
        if (!decl || TREE_CODE(decl) != FUNCTION_DECL)
            return;
        if (is_checked(decl) || called_directly.count(assembler_name(decl)))
            names.insert(assembler_name(decl));
        auto more = kept_by_callers.find(assembler_name(decl));
        if (more != kept_by_callers.end())
            names.insert(more->second.begin(), more->second.end());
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
