/* Under --gc-sections, lld drops a section that only its __start_ and __stop_ symbols lead to.
   SHF_GNU_RETAIN would prevent that, but does not survive partial links.  gold and mold 2 clear it.
   mold 1 leaves it in an object that is no longer marked as GNU's, and gold then makes two sections
   of one name, with bounds for only one of them.

   Every linker keeps a loaded note, and whatever its relocations name.  So each object has a note
   with relocations that do nothing else.  */
#include "plugin/instrument/retention.h"

#include "plugin/base/arguments.h"
#include "plugin/base/ir.h"

extern "C" {
#include "runtime/include/arcprof-raw.h"
}

namespace
{

/* The name of any that this object has there, or null.  */
const char *variable_in(const char *section)
{
    varpool_node *node;
    FOR_EACH_VARIABLE (node)
        if (TREE_ASM_WRITTEN(node->decl) && !node->in_other_partition && node->get_section() &&
            strcmp(node->get_section(), section) == 0)
            return IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(node->decl));
    return nullptr;
}

void retain_sections_of(const std::vector<const char *> &symbols)
{
    if (symbols.empty())
        return;
    fputs("\t.pushsection .note.arcprof, \"a\", %note\n\t.balign 4\n", asm_out_file);
    for (const char *symbol : symbols)
        emit_reference(".", symbol);
    /* It has a name and no contents.  Type 1 is the note of runtime/peers.c.  */
    fputs("\t.long 8, 0, 2\n\t.asciz \"arcprof\"\n\t.popsection\n", asm_out_file);
}

void retain_variables(void *, void *)
{
    /* The linker script of Linux keeps the descriptors.  */
    if (!asm_out_file || seen_error() || arguments.is_linux)
        return;
    const char *descriptor = variable_in(ARCPROF_UNITS_SECTION);
    if (arguments.freestanding) {
        /* A kernel's linker script may discard notes, or let them displace its header.  The
           descriptor is all that it needs, and only while some code uses the counters.  */
        const char *counters = variable_in(ARCPROF_COUNTERS_SECTION);
        if (descriptor && counters)
            emit_reference(counters, descriptor);
        return;
    }
    std::vector<const char *> symbols;
    for (const char *symbol : {descriptor, variable_in(ARCPROF_CONSTANTS_SECTION)})
        if (symbol)
            symbols.push_back(symbol);
    retain_sections_of(symbols);
}

} // namespace

void retain_variable(tree decl)
{
    DECL_PRESERVE_P(decl) = 1;
    add_attribute(decl, "used");
    /* LTO may put a descriptor in another object than its counters.  */
    if (SUPPORTS_SHF_GNU_RETAIN && arguments.freestanding && flag_generate_lto)
        add_attribute(decl, "retain");
}

void emit_reference(const char *from, const char *to)
{
    fputs("\t.reloc ", asm_out_file);
    /* Under -masm=intel, newer versions of GCC would put it in quotes.  */
    if (strcmp(from, ".") == 0)
        fputs(from, asm_out_file);
    else
        assemble_name(asm_out_file, from);
    fputs(", BFD_RELOC_NONE, ", asm_out_file);
    assemble_name(asm_out_file, to);
    fputc('\n', asm_out_file);
}

void register_retention_callbacks()
{
    register_callback(plugin_name, PLUGIN_FINISH_UNIT, retain_variables, nullptr);
}
