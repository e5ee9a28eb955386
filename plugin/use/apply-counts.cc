/* A count's quality tells GCC how far to trust it.  Only a precise zero means "never runs", which
   has code optimised for size and split off.  So a zero is precise only where it was measured, and
   only under cold=size; untrained.cc deals with the others.  */
#include "plugin/use/apply-counts.h"

#include "plugin/base/arguments.h"
#include "plugin/base/ir.h"
#include "plugin/base/temporary-value.h"
#include "plugin/use/database.h"
#include "plugin/use/light.h"
#include "plugin/use/untrained.h"

extern "C" {
#include "plugin/base/options.h"
}

namespace
{

/* GCC sums counts times instruction times, in thousandths, and crashes if that overflows.  So a
   profile of more weight is scaled down.  */
const uint64_t greatest_weight = uint64_t(1) << 40;
/* A weight that has saturated is taken to be this many bits short.  */
const unsigned saturated_bits = 16;
/* One in this many is a probability that GCC can still tell from zero.  */
const int longest_odds = 1 << 26;

gcov_type scaled(uint64_t count)
{
    return count ? MAX(MIN(count >> count_shift(), greatest_weight), 1) : 0;
}

profile_count to_gcc(uint64_t count, bool measured, bool guessed)
{
    if (count == 0 && (guessed || arguments.cold == COLD_SPEED))
        return profile_count::guessed_zero();
    profile_count result = profile_count::from_gcov_type(scaled(count));
    return measured || count == 0 ? result
           : guessed              ? result.guessed()
                                  : profile_count::from_gcov_type(scaled(count), ADJUSTED);
}

/* The arcs from FIRST up to END leave BB.  They may add up to less than its count, where a call
   did not come back; but GCC wants probabilities that add up to one.  */
void set_probabilities(basic_block bb, const struct graph &counts, const flow_map &map,
                       uint32_t first, uint32_t end, bool guessed)
{
    gcov_type total = 0;
    for (uint32_t a = first; a < end; a++)
        total = MIN(total + scaled(counts.arcs[a].count), gcov_type(profile_count::max_count));
    if (total == 0) {
        for (edge e : bb->succs)
            if (!e->probability.initialized_p())
                e->probability =
                    profile_probability::guessed_always().apply_scale(1, EDGE_COUNT(bb->succs));
        return;
    }

    for (uint32_t a = first; a < end; a++)
        guessed |= arguments.cold == COLD_SPEED && counts.arcs[a].count == 0 &&
                   !(map.arcs[a]->probability == profile_probability::never());
    for (edge e : bb->succs)
        e->probability = profile_probability::never();
    for (uint32_t a = first; a < end; a++) {
        profile_probability &probability = map.arcs[a]->probability;
        probability = probability_of_counts(scaled(counts.arcs[a].count), total);
        if (guessed)
            probability = probability.guessed();
    }
}

void set_counts(const struct graph &counts, const flow_map &map, const bool *guessed)
{
    gcc_assert(counts.n_blocks == map.blocks.size() && counts.n_arcs == map.arcs.size());
    /* The dispatcher of abnormal edges is in no graph.  */
    std::vector<bool> never_runs(last_basic_block_for_fn(cfun));
    basic_block bb;
    FOR_ALL_BB_FN (bb, cfun) {
        never_runs[bb->index] = bb->count == profile_count::zero();
        bb->count = profile_count::guessed_zero();
    }

    struct adjacency adjacency;
    adjacency_init(&adjacency, &counts);
    for (uint32_t b = 0; b < counts.n_blocks; b++) {
        bb = map.blocks[b];
        bool is_guess = guessed && guessed[b];
        /* After arcprof_reset, a running function has counts but no entry.  */
        uint64_t count = b == GRAPH_ENTRY ? MAX(counts.blocks[b].count, 1) : counts.blocks[b].count;
        /* What GCC itself takes for dead, such as a call of abort, is cold at -O2 as well.  */
        bb->count = count == 0 && never_runs[bb->index] ? profile_count::zero()
                                                        : to_gcc(count, !guessed, is_guess);
        set_probabilities(bb, counts, map, adjacency.first_out[b], adjacency.first_out[b + 1],
                          is_guess);
    }
    adjacency_free(&adjacency);
}

void record_trip_counts()
{
    for (class loop *loop : *get_loops(cfun))
        if (loop && loop->num > 0 && loop->header->count > 0 && loop->header->count.reliable_p()) {
            loop->any_estimate = false;
            record_niter_bound(loop, expected_loop_iterations_unbounded(loop), true, false);
        }
}

void accept_counts()
{
    profile_status_for_fn(cfun) = PROFILE_READ;
    update_max_bb_count();
    record_trip_counts();
}

/* The estimates stay, to order the function's own blocks.  */
void mark_never_run()
{
    basic_block bb;
    FOR_ALL_BB_FN (bb, cfun)
        if (!bb->count.initialized_p())
            bb->count = profile_count::zero();
        else if (!(bb->count == profile_count::zero()))
            bb->count = bb->count.global0();
}

} // namespace

profile_probability probability_of_counts(gcov_type part, gcov_type whole)
{
    profile_probability probability = profile_probability::probability_in_gcov_type(part, whole);
    return part && !is_possible(probability)
               ? profile_probability::always().apply_scale(1, longest_odds)
               : probability;
}

unsigned count_shift()
{
    uint64_t weight = profile_weight();
    return weight <= greatest_weight
               ? 0
               : floor_log2(weight / greatest_weight) + (weight == UINT64_MAX ? saturated_bits : 1);
}

void announce_profile(const struct summary &summary)
{
    /* GCC takes whatever ran at most once a run for cold.  As one long run, a profile means the
       same however its training was divided among processes.  */
    static gcov_summary whole;
    whole.runs = 1;
    whole.sum_max = scaled(summary.max_count);
    trust_every_count(&whole);
    profile_info = &whole;
}

void annotate_function(const struct graph &counts, const flow_map &map, const bool *guessed)
{
    bool ran = graph_weight(&counts) > 0;
    if (!ran && arguments.cold == COLD_SPEED)
        return;
    if (ran)
        set_counts(counts, map, guessed);
    else
        mark_never_run();
    accept_counts();

    /* -Wsuggest-attribute=cold would hold the training against the source.  */
    temporary_value<int> quiet(warn_suggest_attribute_cold, 0);
    compute_function_frequency();
    cgraph_node::get(current_function_decl)->count = ENTRY_BLOCK_PTR_FOR_FN(cfun)->count;
    if (arguments.cold == COLD_SPEED) {
        forget_light_trip_counts();
        lift_untrained_blocks();
    }
}

void annotate_optimised_function(const struct graph &counts, const flow_map &map)
{
    set_counts(counts, map, nullptr);
    accept_counts();
}
