#include "plugin/use/provenance.h"

#include "plugin/base/arguments.h"
#include "plugin/base/assembly.h"
#include "plugin/base/explain.h"
#include "plugin/base/functions.h"
#include "plugin/base/ir.h"
#include "plugin/base/manifests.h"
#include "plugin/use/database.h"

extern "C" {
#include "profdb/graph/graph.h"
#include "profdb/store/remarks.h"
}

/* Set by whichever compiler writes the code, if it has the plugin.  */
#define HAS_PLUGIN ".Larcprof_plugin"

namespace
{

/* A refining build must not change with the late counts that it adds to its own profile.  */
manifest_entry used_profile()
{
    return {arguments.refine ? 0 : used_database().merged.digest, MANIFEST_PROFILE,
            optimize || in_lto_p ? 1.0 : 0};
}

/* Such a link succeeds, with the counts but with none of our passes.  */
void notice_link_without_plugin()
{
    manifest_entry entry = {0, MANIFEST_UNLINKED, 0};
    emit_top_level(".ifndef " HAS_PLUGIN "\n\t.set " HAS_PLUGIN ", 0\n\t"
                   ".warning \"arcprof: this -flto link lacks the flags of 'arcprof flags use', so "
                   "little of the profile is used; libtool needs those of --libtool\"\n\t" +
                   manifest_assembly({1, 1, &entry}) + "\n\t.endif");
}

void start_assembly(void *, void *)
{
    if (asm_out_file && (in_lto_p || flag_generate_lto))
        fputs("\t.set " HAS_PLUGIN ", 1\n", asm_out_file);
    if (asm_out_file && in_lto_p && !flag_wpa && !flag_incremental_link)
        add_to_late_manifest(used_profile());
}

manifest_entry unprofiled(tree decl, const struct record &function)
{
    explain_missed_in(decl, DECL_SOURCE_LOCATION(decl), UNPROFILED_REMARK "%s",
                      display_name(decl).c_str());
    return {remark_key(function.name, source_file(decl)), MANIFEST_UNPROFILED,
            MIN(1, double(graph_size(&function.graph)) / GREATEST_UNPROFILED_SIZE)};
}

bool inlines_edited_code(unit &unit, const struct record &record)
{
    return std::any_of(
        record.inlinees, record.inlinees + record.n_inlinees,
        [&](const inlinee &each) { return lookup_edited_inlinee(&unit.renames, &record, &each); });
}

} // namespace

std::vector<uint64_t> units_of(const finding &found)
{
    std::vector<uint64_t> units = {found.record.unit};
    units.insert(units.end(), found.other_units, found.other_units + found.n_other_units);
    return units;
}

void describe_use(unit &unit, const std::vector<double> &recovered, struct manifest *manifest)
{
    manifest_add(manifest, used_profile());
    bool is_all_exact = true;
    for (size_t i = 0; i < unit.nodes.size(); i++) {
        const finding &found = unit.findings[i];
        is_all_exact &= found.verdict == VERDICT_EXACT;
        if (found.verdict == VERDICT_UNKNOWN) {
            if (options_select_file(&arguments, source_file(unit.nodes[i]->decl)))
                manifest_add(manifest, unprofiled(unit.nodes[i]->decl, unit.records[i]));
            continue;
        }
        manifest_kind kind = found.verdict == VERDICT_EXACT ? MANIFEST_EXACT : MANIFEST_MATCHED;
        bool is_reinlined =
            found.verdict == VERDICT_INLINED && !inlines_edited_code(unit, found.record);
        struct record used = found.record;
        for (uint64_t digest : units_of(found)) {
            used.unit = digest;
            uint64_t id = record_id(&used);
            manifest_add(manifest, {id, kind, recovered[i]});
            if (is_reinlined)
                manifest_add(manifest, {reinlined_word(id), MANIFEST_REINLINED, 0});
        }
    }
    if (!is_all_exact && unit.is_unedited())
        manifest_add(manifest, {unit.text, MANIFEST_UNEDITED, 0});
    if (flag_generate_lto && !unit.nodes.empty())
        notice_link_without_plugin();
}

void describe_functions(const unit &unit, struct manifest *manifest)
{
    for (size_t i = 0; i < unit.nodes.size(); i++) {
        if (!arguments.use)
            manifest_add(manifest, {record_place(&unit.records[i]), MANIFEST_DEFINED, 0});
        if (unit.findings[i].verdict != VERDICT_EXACT)
            manifest_add(manifest, {own_word(record_id(&unit.records[i])), MANIFEST_OWN, 0});
    }
}

void register_provenance_callbacks()
{
    register_callback(plugin_name, PLUGIN_START_UNIT, start_assembly, nullptr);
}
