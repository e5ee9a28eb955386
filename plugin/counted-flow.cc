#include "plugin/counted-flow.h"

#include "plugin/annotate.h"
#include "plugin/untrained.h"

uint64_t executions(profile_count count)
{
    return count.ipa().initialized_p()
               ? count_multiply(count.ipa().to_gcov_type(), uint64_t(1) << count_shift())
               : 0;
}

counted_flow::counted_flow()
{
    map.blocks = {ENTRY_BLOCK_PTR_FOR_FN(cfun), EXIT_BLOCK_PTR_FOR_FN(cfun)};
    basic_block bb;
    FOR_EACH_BB_FN (bb, cfun)
        map.blocks.push_back(bb);
    for (basic_block source : map.blocks)
        for (edge e : source->succs)
            map.arcs.push_back(e);

    std::vector<uint32_t> numbers = map.block_numbers();
    std::vector<bool> trained = find_trained_blocks();
    graph_init(&graph, map.blocks.size(), map.arcs.size());
    for (uint32_t b = 0; b < graph.n_blocks; b++)
        graph.blocks[b].count =
            trained[map.blocks[b]->index] ? executions(map.blocks[b]->count) : 0;
    for (uint32_t a = 0; a < graph.n_arcs; a++) {
        edge e = map.arcs[a];
        graph.arcs[a] = {trained[e->src->index] ? executions(e->count()) : 0,
                         numbers[e->src->index], numbers[e->dest->index], 0,
                         e->flags & EDGE_COMPLEX ? unsigned(ARC_UNSPLITTABLE) : 0};
    }
}

static std::vector<std::pair<basic_block, profile_count>> saved_counts;

void save_counts()
{
    basic_block bb;
    FOR_ALL_BB_FN (bb, cfun)
        saved_counts.emplace_back(bb, bb->count);
}

unsigned restore_counts()
{
    for (const auto &saved : saved_counts)
        saved.first->count = saved.second;
    saved_counts.clear();
    return 0;
}

bool has_counts_for(feature feature)
{
    return arguments.use && !(arguments.disabled & feature) && optimize && !optimize_debug &&
           profile_status_for_fn(cfun) == PROFILE_READ &&
           executions(ENTRY_BLOCK_PTR_FOR_FN(cfun)->count) > 0;
}

bool is_assembly(const rtx_insn *insn)
{
    return NONDEBUG_INSN_P(insn) &&
           (GET_CODE(PATTERN(insn)) == ASM_INPUT || extract_asm_operands(PATTERN(insn)));
}

uint32_t block_bytes(basic_block bb)
{
    uint32_t size = 0;
    rtx_insn *insn;
    FOR_BB_INSNS (bb, insn)
        if (NONDEBUG_INSN_P(insn) && !is_assembly(insn))
            size += get_attr_min_length(insn);
    return size;
}

location_t block_location(basic_block bb)
{
    if (bb->flags & BB_RTL) {
        rtx_insn *insn;
        FOR_BB_INSNS (bb, insn)
            if (NONDEBUG_INSN_P(insn) && INSN_HAS_LOCATION(insn))
                return INSN_LOCATION(insn);
    } else {
        for (gimple_stmt_iterator i = gsi_after_labels(bb); !gsi_end_p(i); gsi_next(&i))
            if (!is_gimple_debug(gsi_stmt(i)) && gimple_has_location(gsi_stmt(i)))
                return gimple_location(gsi_stmt(i));
    }
    return DECL_SOURCE_LOCATION(current_function_decl);
}
