#include "plugin/manifests.h"

static struct manifest late_manifest;

static std::string manifest_assembly(const struct manifest &manifest)
{
    struct writer bytes = {};
    manifest_encode(&bytes, &manifest);
    std::string text = ".pushsection " MANIFEST_SECTION ", \"\", %progbits";
    for (size_t i = 0; i < bytes.size; i++)
        text += (i % 32 ? "," : "\n\t.byte ") + std::to_string(bytes.data[i]);
    free(bytes.data);
    return text + "\n\t.popsection";
}

/* As top-level assembly, which LTO carries to the link and no optimiser removes.  */
void emit_manifest(const struct manifest &manifest)
{
    std::string text = manifest_assembly(manifest);
    symtab->finalize_toplevel_asm(build_string(text.size() + 1, text.c_str()));
}

static void emit_late_manifest(void *, void *)
{
    if (asm_out_file && !seen_error())
        fprintf(asm_out_file, "\t%s\n", manifest_assembly(late_manifest).c_str());
}

void add_to_late_manifest(manifest_entry entry)
{
    if (late_manifest.n_entries == 0)
        register_callback(plugin_name, PLUGIN_FINISH_UNIT, emit_late_manifest, nullptr);
    manifest_add(&late_manifest, entry);
}
