#include "plugin/record/code.h"

#include "plugin/base/ir.h"
#include "plugin/legality/legality.h"
#include "plugin/record/unit.h"

extern "C" {
#include "profdb/graph/graph.h"
}

void list_calls(struct record *record, const flow_map &map, uint64_t digest)
{
    std::vector<struct call> calls;
    for (uint32_t b = GRAPH_FIRST_BLOCK; b < map.blocks.size(); b++)
        for (gimple_stmt_iterator i = gsi_start_bb(map.blocks[b]); !gsi_end_p(i); gsi_next(&i)) {
            tree callee = is_gimple_call(gsi_stmt(i)) ? gimple_call_fndecl(gsi_stmt(i)) : NULL_TREE;
            if (!callee || fndecl_built_in_p(callee))
                continue;
            if (cgraph_node *node = cgraph_node::get(callee))
                callee = node->ultimate_alias_target()->decl;
            calls.push_back(
                {b, function_identity(assembler_name(callee), is_local(callee) ? digest : 0)});
        }
    record->n_calls = calls.size();
    record->calls = XDUPVEC(struct call, calls.data(), calls.size());
}

void describe_code(struct record *record, const flow_map &map, uint64_t digest)
{
    list_calls(record, map, digest);
    tree decl = current_function_decl;
    bool inlinable = optimize && !DECL_UNINLINABLE(decl) &&
                     cgraph_node::get(decl)->get_availability() > AVAIL_INTERPOSABLE;
    record->traits =
        (inlinable ? TRAIT_INLINABLE : 0) | (obstacle_to_cloning() ? 0 : TRAIT_CLONABLE);
}
