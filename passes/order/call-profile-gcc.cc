/* The weighted call graph for lld, which clusters functions by itself.  It is a section with a
   weight for each arc, and two relocations that do nothing but name the caller and the callee.
   The section is marked as excluded, so other linkers drop it.

   A partial link keeps excluded sections, and spoils this one.  mold and lld 14 lose the entry
   size; gold loses each relocation against a private function in a discarded COMDAT group.  lld
   refuses either result.  GNU ld fails on such a relocation itself.  So the section is named in a
   way that makes them leave it out.  lld 22 copies it soundly.  lld 15 to 19 do neither: they lose
   the entry size of any mergeable section with relocations, and the assembler gives no other kind
   of section an entry size.  */
#include "passes/order/call-profile-gcc.h"

#include "plugin/base/arguments.h"
#include "plugin/base/explain.h"
#include "plugin/base/ir.h"
#include "plugin/use/counted-flow.h"
#include "plugin/use/database.h"

extern "C" {
#include "profdb/base/names.h"
#include "profdb/graph/graph.h"
#include "profdb/profile/record.h"
#include "profdb/profile/values.h"
#include "profdb/store/merged.h"
}

namespace
{

/* lld knows the graph by its type, whatever its name.  This name belonged to a helper in old i386
   start files, and mold and lld 14 discard any section that has it.  GNU ld and gold keep only the
   first section of each name that starts with ".gnu.linkonce".  */
const char section_name[] = ".gnu.linkonce.t.__i686.get_pc_thunk.bx";
const unsigned section_type = 0x6fff4c09; /* SHT_LLVM_CALL_GRAPH_PROFILE.  */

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

std::string arc_directives(const std::string &caller, const std::string &callee, uint64_t weight)
{
    return "\t.reloc ., BFD_RELOC_NONE, " + caller + "\n\t.reloc ., BFD_RELOC_NONE, " + callee +
           "\n\t.8byte " + std::to_string(weight) + "\n";
}

/* NUMBER tells apart sections of the same name.  */
void emit_graph(unsigned number, const std::string &directives)
{
    fprintf(asm_out_file, "\t.pushsection %s, \"eM\", %%%#x, 8, unique, %u\n%s\t.popsection\n",
            section_name, section_type, number, directives.c_str());
}

void emit_call_profile(void *, void *)
{
    std::string directives;
    for (const auto &arc : arcs) {
        const std::string &caller = arc.first.first, &callee = arc.first.second;
        if (arc.second && is_in_object(caller) && is_in_object(callee))
            directives += arc_directives(caller, callee, arc.second);
    }
    if (seen_error() || directives.empty())
        return;
    app_disable();
    /* GNU ld and gold keep an object's first graph, and lld reads its last.  The first names no
       code, but needs an arc all the same: lld warns of a graph that has none.  */
    emit_graph(1, arc_directives(".", ".", 0));
    emit_graph(2, directives);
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

void start_call_profile(trained_unit &unit)
{
    /* lld cannot link GCC's LTO objects.  */
    is_wanted = arguments.use && !arguments.freestanding && (!flag_lto || flag_fat_lto_objects) &&
                !versions_symbols();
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
    arcs[{caller, caller}] = MAX(executions(ENTRY_BLOCK_PTR_FOR_FN(cfun)->count), 1);
    counted_flow flow;
    rtx_insn *insn;
    for (uint32_t b = GRAPH_FIRST_BLOCK; b < flow.graph.n_blocks; b++)
        FOR_BB_INSNS (flow.map.blocks[b], insn)
            if (CALL_P(insn) && get_call_rtx_from(insn))
                add_arcs(caller, insn, flow.graph.blocks[b].count);
}
