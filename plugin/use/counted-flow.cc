#include "plugin/use/counted-flow.h"

#include "plugin/base/arguments.h"
#include "plugin/use/apply-counts.h"
#include "plugin/use/untrained.h"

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
    gcc_assert(saved_counts.empty());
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

bool has_counts()
{
    return arguments.use && optimize && !optimize_debug &&
           profile_status_for_fn(cfun) == PROFILE_READ &&
           executions(ENTRY_BLOCK_PTR_FOR_FN(cfun)->count) > 0;
}

bool has_counts_for_speed()
{
    return has_counts() && !optimize_size;
}
