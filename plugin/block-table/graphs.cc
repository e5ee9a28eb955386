/* The transition table: each function's record, with GCC's estimates in place of counts.  */
#include "plugin/base/assembly.h"
#include "plugin/base/functions.h"
#include "plugin/block-table/block-table.h"
#include "plugin/block-table/markers.h"
#include "plugin/record/flow.h"
#include "plugin/record/frequencies.h"
#include "plugin/record/lines.h"
#include "plugin/record/sites.h"
#include "plugin/record/unit.h"

extern "C" {
#include "profdb/base/bytes.h"
#include "profdb/graph/graph.h"
#include "profdb/profile/record.h"
#include "profdb/profile/values.h"
#include "profdb/sample/table-format.h"
#include "profdb/store/codec.h"
}

namespace
{

/* The caller frees the result.  */
struct writer encode_entry(const struct record &record, const flow_map &map, uint64_t digest,
                           bool is_shared)
{
    struct record copy = record;
    /* The function is no one unit's, and only these would tell its copies apart.  */
    if (is_shared) {
        copy.sketch = {};
        copy.text = 0;
    }
    graph_copy(&copy.graph, &record.graph);
    weigh(&copy.graph, map, nullptr);
    describe_lines(&copy, map, digest);
    /* Only targets can be sampled, but a prior may bring the other values.  */
    copy.sites = {};
    find_sites(&copy.sites, map);

    struct writer bytes = {};
    put_word(&bytes, TABLE_VERSION, 1);
    record_encode(&bytes, &copy, nullptr);
    free(copy.spans);
    sites_free(&copy.sites);
    graph_free(&copy.graph);
    return bytes;
}

/* Many units have this inline function, and the linker keeps one of each set of equal strings.
   COMDAT groups would not do: a partial link by mold joins their sections, which share a name.  */
std::string shared_directives(const struct writer &entry)
{
    struct writer string = {};
    put_escaped(&string, entry.data, entry.size);
    std::string text = ".pushsection " SHARED_SECTION ", \"MS\", %progbits, 1" +
                       byte_directives(string) + "\n\t.popsection";
    free(string.data);
    return text;
}

} // namespace

void start_block_table(const unit &unit)
{
    for (cgraph_node *node : functions_with_bodies()) {
        function_scope scope(node);
        admit_pseudo_probes();
    }
    std::string text;
    for (size_t i = 0; i < unit.nodes.size(); i++) {
        function_scope scope(unit.nodes[i]);
        bool is_shared = DECL_COMDAT(unit.nodes[i]->decl);
        struct writer entry = encode_entry(unit.records[i], unit.maps[i], unit.digest, is_shared);
        text += is_shared ? shared_directives(entry) : section_directives(GRAPHS_SECTION, entry);
        text += "\n\t";
        free(entry.data);
        mark_blocks(unit.records[i], unit.maps[i]);
    }
    emit_top_level(text);
}
