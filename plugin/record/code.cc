#include "plugin/record/code.h"

#include "plugin/base/ir.h"
#include "plugin/legality/legality.h"
#include "plugin/record/unit.h"

extern "C" {
#include "profdb/graph/graph.h"
}

uint64_t callee_identity(const gimple *stmt, uint64_t digest)
{
    tree callee = is_gimple_call(stmt) ? gimple_call_fndecl(stmt) : NULL_TREE;
    if (!callee || fndecl_built_in_p(callee))
        return 0;
    if (cgraph_node *node = cgraph_node::get(callee))
        callee = node->ultimate_alias_target()->decl;
    return function_identity(assembler_name(callee), is_local(callee) ? digest : 0);
}

void list_calls(struct record *record, const flow_map &map, uint64_t digest)
{
    std::vector<struct call> calls;
    for (uint32_t b = GRAPH_FIRST_BLOCK; b < map.blocks.size(); b++)
        for (gimple_stmt_iterator i = gsi_start_bb(map.blocks[b]); !gsi_end_p(i); gsi_next(&i))
            if (uint64_t callee = callee_identity(gsi_stmt(i), digest))
                calls.push_back({b, callee});
    record->n_calls = calls.size();
    record->calls = XDUPVEC(struct call, calls.data(), calls.size());
}

void describe_code(struct record *record, const flow_map &map, uint64_t digest)
{
    list_calls(record, map, digest);
    tree decl = current_function_decl;
    bool inlinable = optimize && !DECL_UNINLINABLE(decl) &&
                     cgraph_node::get(decl)->get_availability() > AVAIL_INTERPOSABLE;
    record->traits = (inlinable ? TRAIT_INLINABLE : 0) |
                     (obstacle_to_cloning() ? 0 : TRAIT_CLONABLE) |
                     (TREE_PUBLIC(decl) ? 0 : TRAIT_INTERNAL);
}
