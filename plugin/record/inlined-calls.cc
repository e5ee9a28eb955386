/* A call starts at the block that dominates all of its statements; or, if that is in a loop of the
   callee's, before the loop.  A loop is the callee's if it has nobody else's statements.  */
#include "plugin/record/inlined-calls.h"

#include "plugin/base/ir.h"

extern "C" {
#include "profdb/graph/graph.h"
}

namespace
{

/* Statements: the call's own in a loop, or with no call all that the loop has.  */
typedef std::map<std::pair<const class loop *, tree>, unsigned> loop_census;

void count_in_loops(loop_census &census, basic_block bb, tree call)
{
    for (const class loop *around = bb->loop_father; around && around->num;
         around = loop_outer(around))
        census[{around, call}]++;
}

} // namespace

std::vector<std::pair<tree, uint32_t>> find_inlined_calls(const flow_map &map)
{
    bool had_dominators = dom_info_available_p(CDI_DOMINATORS);
    std::vector<tree> calls;
    std::map<tree, basic_block> starts;
    loop_census census;
    std::vector<uint32_t> numbers(last_basic_block_for_fn(cfun));
    for (uint32_t b = GRAPH_FIRST_BLOCK; b < map.blocks.size(); b++) {
        basic_block bb = map.blocks[b];
        numbers[bb->index] = b;
        for (gimple_stmt_iterator i = gsi_after_labels(bb); !gsi_end_p(i); gsi_next(&i)) {
            if (is_bookkeeping(gsi_stmt(i)) || !gimple_block(gsi_stmt(i)))
                continue;
            count_in_loops(census, bb, NULL_TREE);
            for (tree call = enclosing_call(gimple_block(gsi_stmt(i))); call;
                 call = enclosing_call(BLOCK_SUPERCONTEXT(call))) {
                count_in_loops(census, bb, call);
                basic_block &start = starts[call];
                if (!start)
                    calls.push_back(call);
                else if (start != bb && !dom_info_available_p(CDI_DOMINATORS))
                    calculate_dominance_info(CDI_DOMINATORS);
                start =
                    start && start != bb ? nearest_common_dominator(CDI_DOMINATORS, start, bb) : bb;
            }
        }
    }

    std::vector<std::pair<tree, uint32_t>> found;
    for (tree call : calls) {
        basic_block start = starts[call];
        for (const class loop *around = start->loop_father;
             around && around->header && around->num &&
             census[{around, call}] == census[{around, NULL_TREE}];
             around = loop_outer(around)) {
            if (!dom_info_available_p(CDI_DOMINATORS))
                calculate_dominance_info(CDI_DOMINATORS);
            start = get_immediate_dominator(CDI_DOMINATORS, around->header);
        }
        found.emplace_back(call, numbers[start->index]);
    }
    if (!had_dominators)
        free_dominance_info(CDI_DOMINATORS);
    return found;
}
