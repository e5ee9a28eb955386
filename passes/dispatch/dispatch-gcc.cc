/* Threading an interpreter (Bell, "Threaded code", 1973).  In a loop round a switch, every handler
   jumps back to the one *dispatch*: the blocks that fetch an operation and jump through the table.
   A hot handler gets a copy of them instead.  That saves a jump, and lets the processor learn what
   follows each handler.

   GCC never copies a jump through a table, as its passes take a table to have one user.  This
   comes after the last of them that redirects an edge.  */
#include "passes/dispatch/dispatch-gcc.h"

#include "plugin/base/explain.h"
#include "plugin/base/ir.h"
#include "plugin/base/target.h"
#include "plugin/legality/legality.h"
#include "plugin/use/counted-flow.h"
#include "plugin/use/database.h"

extern "C" {
#include "passes/cost-model.h"
}

namespace
{

/* Bytes, and blocks.  */
const uint32_t greatest_dispatch = 96, longest_dispatch = 8;
/* Instructions: the jump, the fetch that it cuts short, and a share of a misprediction.  */
const double dispatch_saving = 4;
/* Each copy has an edge to every handler, which costs later passes time.  */
const unsigned edge_limit = 20000;

bool is_indirect_jump(rtx_insn *insn)
{
    return tablejump_p(insn, nullptr, nullptr) || computed_jump_p(insn);
}

struct dispatch {
    std::vector<basic_block> blocks; /* Each falls into the next.  Empty if there is none.  */
    uint32_t size = 0;
    double through = 1; /* The share of its entries that reach the end.  */
};

dispatch dispatch_at(basic_block bb)
{
    dispatch found;
    while (bb != EXIT_BLOCK_PTR_FOR_FN(cfun) && found.blocks.size() < longest_dispatch &&
           (found.size += block_bytes(bb)) <= greatest_dispatch && can_copy_dispatch(bb)) {
        found.blocks.push_back(bb);
        if (is_indirect_jump(BB_END(bb)))
            return found;
        edge onward = find_fallthru_edge(bb->succs);
        if (!onward)
            break;
        found.through *= estimated_probability(onward);
        bb = onward->dest;
    }
    return {};
}

/* Puts a copy of ORIGINAL after the source of WAY_IN, which then falls into it.  */
basic_block copy_block(basic_block original, edge way_in)
{
    gcc_assert(way_in && way_in->dest == original);
    basic_block previous = way_in->src;
    rtx_insn *note = emit_note(NOTE_INSN_DELETED);
    duplicate_insn_chain(BB_HEAD(original), BB_END(original), nullptr, nullptr);
    rtx_insn *last = get_last_insn();
    reorder_insns_nobb(note, last, BB_END(previous));
    basic_block copy = create_basic_block(note, last, previous);
    BB_COPY_PARTITION(copy, original);
    copy->count = original->count < way_in->count() ? original->count : way_in->count();
    original->count -= copy->count;
    redirect_edge_succ(way_in, copy);
    way_in->flags = EDGE_FALLTHRU;
    for (edge e : original->succs)
        unchecked_make_edge(copy, e->dest, e->flags)->probability = e->probability;
    df_set_bb_dirty(copy);
    return copy;
}

void replace_jump(basic_block handler, const dispatch &dispatch)
{
    delete_insn(BB_END(handler));
    basic_block last = handler;
    for (basic_block original : dispatch.blocks)
        last = copy_block(original, find_edge(last, original));
}

/* The dispatch must keep a way in, as no pass will delete it.  */
bool jumps_to_shared_block(basic_block bb)
{
    return simplejump_p(BB_END(bb)) && onlyjump_p(BB_END(bb)) && !CROSSING_JUMP_P(BB_END(bb)) &&
           single_succ_p(bb) && EDGE_COUNT(single_succ(bb)->preds) > 1;
}

} // namespace

bool threads_dispatches()
{
    /* Elsewhere such a jump may define a label, or need its table beside it.  */
    return has_counts_for_speed() && target_is_x86_64();
}

unsigned thread_dispatches()
{
    /* A copy shares its registers with the original, and falls through to the next block.  */
    gcc_assert(reload_completed && current_ir_type() == IR_RTL_CFGRTL);
    std::vector<basic_block> handlers;
    std::vector<cost_benefit> candidates;
    basic_block bb;
    FOR_EACH_BB_FN (bb, cfun) {
        if (!jumps_to_shared_block(bb))
            continue;
        dispatch found = dispatch_at(single_succ(bb));
        cost_benefit next = {dispatch_saving * found.through * executions(bb->count),
                             found.size / bytes_per_instruction, handlers.size()};
        if (!found.blocks.empty() && is_profitable(&next, effective_weight())) {
            handlers.push_back(bb);
            candidates.push_back(next);
        }
    }
    sort_by_return(candidates.data(), candidates.size());

    unsigned edges = 0;
    for (const cost_benefit &each : candidates) {
        basic_block handler = handlers[each.index];
        if (!jumps_to_shared_block(handler))
            continue;
        dispatch found = dispatch_at(single_succ(handler));
        if (found.blocks.empty() || (edges += EDGE_COUNT(found.blocks.back()->succs)) > edge_limit)
            continue;
        explain(block_location(handler),
                "gave a handler its own dispatch (%u bytes, %" PRIu64 " times)", found.size,
                executions(handler->count));
        replace_jump(handler, found);
    }
    return 0;
}
