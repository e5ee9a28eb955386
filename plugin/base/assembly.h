/* Data that goes into the object as assembly.  */
#ifndef ARCPROF_PLUGIN_BASE_ASSEMBLY_H
#define ARCPROF_PLUGIN_BASE_ASSEMBLY_H

#include "plugin/base/gcc.h"

extern "C" {
#include "profdb/base/bytes.h"
}

/* Each line starts with its newline.  */
static inline std::string byte_directives(const struct writer &bytes)
{
    std::string text;
    for (size_t i = 0; i < bytes.size; i++)
        text += (i % 32 ? "," : "\n\t.byte ") + std::to_string(bytes.data[i]);
    return text;
}

/* For a section that is not loaded.  */
static inline std::string section_directives(const std::string &name, const struct writer &bytes)
{
    return ".pushsection " + name + ", \"\", %progbits" + byte_directives(bytes) +
           "\n\t.popsection";
}

/* LTO carries it to the link, and no optimiser removes it.  */
static inline void emit_top_level(std::string text)
{
    /* --gc-sections drops all of an object in which no loaded section is kept.  */
    if (top_level_assembly_may_stand_alone() && SUPPORTS_SHF_GNU_RETAIN)
        text += "\n\t.pushsection .rodata.arcprof, \"aR\", %progbits\n\t.popsection";
    symtab->finalize_toplevel_asm(build_string(text.size() + 1, text.c_str()));
}

#endif
