/* The weighted call graph for lld, which clusters functions by itself.  It is a section with a
   weight for each arc, and two relocations that do nothing but name the caller and the callee.
   The section is marked as excluded, so other linkers drop it.  */
#include "passes/passes.h"
#include "plugin/counted-flow.h"

namespace
{

/* The targets of indirect calls, with their shares.  Only its location survives of a statement.  */
std::multimap<location_t, std::pair<std::string, double>> indirect_targets;

/* By caller and callee.  */
std::map<std::pair<std::string, std::string>, uint64_t> arcs;
bool is_wanted;

/* Empty if this unit cannot name it, as with another's static function.  */
std::string target_name(const trained_unit &unit, uint64_t identity)
{
    auto defined = unit.by_identity.find(identity);
    if (defined != unit.by_identity.end())
        return assembler_name(defined->second->decl);
    const merged *database = &used_database().merged;
    entries found;
    struct record record = {};
    char *error;
    if (!merged_find(database, key_of_name(identity), &found, &error) ||
        (found.count && !merged_fetch(database, found.first, &record, &error)))
        fail(error);
    std::string name = found.count && !record.unit ? record.name : "";
    record_free(&record);
    return name;
}

void add_arcs(const std::string &caller, const rtx_insn *call, uint64_t count)
{
    tree callee = MEM_EXPR(XEXP(get_call_rtx_from(call), 0));
    if (callee && TREE_CODE(callee) == FUNCTION_DECL) {
        if (!fndecl_built_in_p(callee))
            arcs[{caller, assembler_name(callee)}] += count;
        return;
    }
    auto targets = indirect_targets.equal_range(LOCATION_LOCUS(INSN_LOCATION(call)));
    for (auto target = targets.first; target != targets.second; ++target)
        arcs[{caller, target->second.first}] += count * target->second.second;
}

/* Any other name would bring a new symbol into the link, and even a weak one changes what archives
   give and what libraries export.  */
bool is_in_object(const std::string &name)
{
    tree identifier = maybe_get_identifier(name.c_str());
    return is_plain_symbol(name.c_str()) && identifier && TREE_SYMBOL_REFERENCED(identifier) &&
           !IDENTIFIER_TRANSPARENT_ALIAS(identifier);
}

void emit_call_profile(void *, void *)
{
    if (seen_error())
        return;
    app_disable();
    fputs("\t.pushsection .llvm.call-graph-profile, \"eM\", %0x6fff4c09, 8\n", asm_out_file);
    for (const auto &arc : arcs) {
        const std::string &caller = arc.first.first, &callee = arc.first.second;
        if (arc.second && is_in_object(caller) && is_in_object(callee))
            fprintf(
                asm_out_file,
                "\t.reloc ., BFD_RELOC_NONE, %s\n\t.reloc ., BFD_RELOC_NONE, %s\n\t.8byte %" PRIu64
                "\n",
                caller.c_str(), callee.c_str(), arc.second);
    }
    fputs("\t.popsection\n", asm_out_file);
}

/* ".symver" can take a symbol away, and the assembler then refuses a relocation against it.  */
bool versions_symbols()
{
    for (const char *text : top_level_assembly())
        if (strstr(text, ".symver"))
            return true;
    return false;
}

} // namespace

void start_call_profile(const trained_unit &unit)
{
    /* lld cannot link GCC's LTO objects.  */
    is_wanted = arguments.use && !(arguments.disabled & FEATURE_ORDER) && !arguments.freestanding &&
                (!flag_lto || flag_fat_lto_objects) && !versions_symbols();
    if (!is_wanted)
        return;
    for (const trained_function &function : unit.functions)
        for (size_t i = 0; i < function.sites.size(); i++) {
            const value_site &site = function.record->sites.items[i];
            for (uint32_t v = 0; site.kind == VALUE_TARGET && v < site.n_values; v++)
                indirect_targets.emplace(LOCATION_LOCUS(gimple_location(function.sites[i].stmt)),
                                         std::make_pair(target_name(unit, site.values[v].value),
                                                        site_share(&site, site.values[v].count)));
        }
}

void note_calls_for_lld()
{
    if (!is_wanted)
        return;
    if (arcs.empty())
        register_callback(plugin_name, PLUGIN_FINISH_UNIT, emit_call_profile, nullptr);
    /* lld places only the functions that some arc names.  */
    std::string caller = assembler_name(current_function_decl);
    arcs[{caller, caller}] = executions(ENTRY_BLOCK_PTR_FOR_FN(cfun)->count);
    counted_flow flow;
    rtx_insn *insn;
    for (uint32_t b = GRAPH_FIRST_BLOCK; b < flow.graph.n_blocks; b++)
        FOR_BB_INSNS (flow.map.blocks[b], insn)
            if (CALL_P(insn) && get_call_rtx_from(insn))
                add_arcs(caller, insn, flow.graph.blocks[b].count);
}
