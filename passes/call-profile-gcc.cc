/* The weighted call graph for lld, which clusters functions by itself.  It is a section with a
   weight for each arc, and two relocations that do nothing but name the caller and the callee.
   The section is marked as excluded, so other linkers drop it.  */
#include "passes/passes.h"
#include "plugin/counted-flow.h"
#include "plugin/tree-hash.h"

namespace
{

/* The targets of indirect calls, with their shares.  Only its location survives of a statement.  */
std::multimap<location_t, std::pair<std::string, double>> indirect_targets;

/* lld cannot link GCC's LTO objects.  */
bool may_reach_lld()
{
    return arguments.use && !(arguments.disabled & FEATURE_ORDER) && !in_lto_p &&
           !arguments.freestanding;
}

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

void add_arcs(const rtx_insn *call, uint64_t count, std::map<std::string, uint64_t> &arcs)
{
    tree callee = MEM_EXPR(XEXP(get_call_rtx_from(call), 0));
    if (callee && TREE_CODE(callee) == FUNCTION_DECL) {
        if (!fndecl_built_in_p(callee))
            arcs[assembler_name(callee)] += count;
        return;
    }
    auto targets = indirect_targets.equal_range(LOCATION_LOCUS(INSN_LOCATION(call)));
    for (auto target = targets.first; target != targets.second; ++target)
        arcs[target->second.first] += count * target->second.second;
}

/* Through a weak reference, which takes nothing from an archive and needs no definition, and which
   leaves alone a symbol that the object defines or uses in earnest.  */
void emit_reference(const std::string &name)
{
    static std::map<std::string, size_t> numbers;
    auto entry = numbers.emplace(name, numbers.size());
    if (entry.second)
        fprintf(asm_out_file, "\t.weakref .Larcprof_node%zu, %s\n", entry.first->second,
                name.c_str());
    fprintf(asm_out_file, "\t.reloc ., BFD_RELOC_NONE, .Larcprof_node%zu\n", entry.first->second);
}

} // namespace

void note_indirect_targets(const trained_unit &unit)
{
    if (!may_reach_lld() || (flag_lto && !flag_fat_lto_objects))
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

void emit_call_profile()
{
    std::string caller = assembler_name(current_function_decl);
    if (!may_reach_lld() || !is_plain_symbol(caller.c_str()))
        return;
    /* lld places only the functions that some arc names.  */
    std::map<std::string, uint64_t> arcs = {
        {caller, executions(ENTRY_BLOCK_PTR_FOR_FN(cfun)->count)}};
    counted_flow flow;
    rtx_insn *insn;
    for (uint32_t b = GRAPH_FIRST_BLOCK; b < flow.graph.n_blocks; b++)
        FOR_BB_INSNS(flow.map.blocks[b], insn)
    if (CALL_P(insn) && get_call_rtx_from(insn))
        add_arcs(insn, flow.graph.blocks[b].count, arcs);

    app_disable();
    fputs("\t.pushsection .llvm.call-graph-profile, \"eM\", %0x6fff4c09, 8\n", asm_out_file);
    for (const auto &arc : arcs) {
        if (arc.second == 0 || !is_plain_symbol(arc.first.c_str()))
            continue;
        emit_reference(caller);
        emit_reference(arc.first);
        fprintf(asm_out_file, "\t.8byte %" PRIu64 "\n", arc.second);
    }
    fputs("\t.popsection\n", asm_out_file);
}
