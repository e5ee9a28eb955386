#include "plugin/base/manifests.h"

#include "plugin/base/arguments.h"
#include "plugin/base/assembly.h"

extern "C" {
#include "profdb/base/bytes.h"
}

static struct manifest late_manifest;

std::string manifest_assembly(const struct manifest &manifest)
{
    struct writer bytes = {};
    manifest_encode(&bytes, &manifest);
    std::string text = section_directives(MANIFEST_SECTION, bytes);
    free(bytes.data);
    return text;
}

void emit_manifest(const struct manifest &manifest)
{
    emit_top_level(manifest_assembly(manifest));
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
