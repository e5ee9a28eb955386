#include "plugin/record/frequencies.h"

#include "plugin/base/ir.h"

namespace
{

/* The frequency of a function's entry, fine enough to rank the blocks that rarely run.  */
const double entry_frequency = 1 << 20;
/* Without GCC's estimates, a loop is taken to go round this often.  */
const double guessed_iterations = 8;
/* So that a deep nest of loops still fits in 64 bits.  */
const double highest_frequency = 1e17;

double estimated_frequency(basic_block bb)
{
    profile_count entry = ENTRY_BLOCK_PTR_FOR_FN(cfun)->count;
    double ratio = 1;
    if (bb->count.initialized_p() && entry.nonzero_p())
        ratio = bb->count.to_sreal_scale(entry).to_double();
    else
        for (int depth = bb_loop_depth(bb); depth > 0; depth--)
            ratio *= guessed_iterations;
    return MIN(ratio * entry_frequency, highest_frequency);
}

/* An earlier profile knows better than GCC's estimates where a counter would be cheap; they
   still rank the code that it never ran.  */
uint64_t blend(double estimate, uint64_t measured)
{
    return measured ? count_add(count_multiply(measured, entry_frequency), entry_frequency)
                    : uint64_t(MIN(estimate, entry_frequency - 1));
}

} // namespace

void weigh(struct graph *graph, const flow_map &map, const struct graph *earlier)
{
    for (uint32_t b = 0; b < graph->n_blocks; b++) {
        double estimate = estimated_frequency(map.blocks[b]);
        graph->blocks[b].count = earlier ? blend(estimate, earlier->blocks[b].count) : estimate;
    }
    for (uint32_t a = 0; a < graph->n_arcs; a++) {
        double estimate =
            estimated_frequency(map.arcs[a]->src) * estimated_probability(map.arcs[a]);
        graph->arcs[a].count = earlier ? blend(estimate, earlier->arcs[a].count) : estimate;
    }
}
