/* The transition table: each function's record, with GCC's estimates in place of counts.  */
#include "plugin/arc-counters.h"
#include "plugin/assembly.h"
#include "plugin/block-table.h"
#include "plugin/lines.h"
#include "plugin/markers.h"
#include "plugin/sites.h"
#include "profdb/sample/table-format.h"

namespace
{

std::string record_directives(const struct record &record, const flow_map &map)
{
    struct record copy = record;
    graph_copy(&copy.graph, &record.graph);
    weigh(&copy.graph, map, nullptr);
    describe_lines(&copy, map);
    /* Branch stacks show where indirect calls go, and no other value.  */
    value_sites all = {};
    find_sites(&all, map);
    std::vector<value_site> targets;
    std::copy_if(all.items, all.items + all.count, std::back_inserter(targets),
                 [](const value_site &site) { return site.kind == VALUE_TARGET; });
    copy.sites = {uint32_t(targets.size()), targets.data()};

    struct writer bytes = {};
    put_word(&bytes, TABLE_VERSION, 1);
    record_encode(&bytes, &copy, nullptr);
    std::string text = byte_directives(bytes);
    free(bytes.data);
    free(copy.passages);
    sites_free(&all);
    graph_free(&copy.graph);
    return text + "\n\t.popsection\n";
}

/* Many units have this inline function.  The linker keeps one of the groups of a name, and under
   LTO the assembler is given several.  */
std::string only_once(const struct record &record, const std::string &directives)
{
    std::string name = "arcprof." + std::to_string(record_id(&record));
    return "\t.ifndef .L" + name + "\n\t.set .L" + name +
           ", 0\n\t.pushsection " GRAPHS_SECTION ", \"G\", %progbits, " + name + ", comdat" +
           directives + "\t.endif\n";
}

} // namespace

void start_block_table(const unit &unit)
{
    for (cgraph_node *node : functions_with_bodies()) {
        function_scope scope(node);
        admit_witnesses();
    }
    std::string text;
    for (size_t i = 0; i < unit.nodes.size(); i++) {
        function_scope scope(unit.nodes[i]);
        std::string directives = record_directives(unit.records[i], unit.maps[i]);
        if (HAVE_COMDAT_GROUP && DECL_COMDAT(unit.nodes[i]->decl))
            text += only_once(unit.records[i], directives);
        else
            text += "\t.pushsection " GRAPHS_SECTION ", \"\", %progbits" + directives;
        mark_blocks(unit.records[i], unit.maps[i]);
    }
    emit_top_level(text);
}
