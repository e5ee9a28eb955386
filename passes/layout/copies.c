/* Saving jumps that no order can.  Only one block can fall into another, so the rest of its
   predecessors jump.  One that falls through to nothing can instead be followed by a copy of the
   blocks that it jumps to.  Control then jumps back to the originals only if it gets to the end of
   the copy: wherever it leaves sooner, by a return or a jump that it would have taken anyway, a
   jump is saved.  This copies small epilogues and the tests of loops.

   Each block looks at a bounded number of bytes, so the cost is linear.  */
#include "passes/cost-model.h"
#include "passes/layout/layout.h"

#include <libiberty.h>
#include <stdlib.h>

/* Bytes.  A longer copy takes more of the cache than a jump is worth.  */
static const uint32_t greatest_copy = 64;
/* Instructions: the jump itself, and the fetch that it cuts short.  */
static const double jump_saving = 2;

struct finder {
    const struct layout_problem *problem;
    const uint32_t *order, *first_jump;
    const double *counts;
    const bool *copyable;
    uint64_t effective_weight;
};

/* The jump by which the block at POSITION falls through, or null.  */
static const struct jump *fall_through(const struct finder *finder, uint32_t position)
{
    const struct layout_problem *problem = finder->problem;
    uint32_t block = finder->order[position];
    for (uint32_t j = finder->first_jump[block];
         position + 1 < problem->n_blocks && j < finder->first_jump[block + 1]; j++)
        if (problem->jumps[j].to == finder->order[position + 1] &&
            problem->jumps[j].kind != JUMP_FIXED)
            return &problem->jumps[j];
    return NULL;
}

static const struct jump *heaviest_jump(const struct finder *finder, uint32_t block)
{
    const struct jump *best = NULL;
    for (uint32_t j = finder->first_jump[block]; j < finder->first_jump[block + 1]; j++) {
        const struct jump *jump = &finder->problem->jumps[j];
        if (jump->kind != JUMP_FIXED && jump->to != block && (!best || jump->count > best->count))
            best = jump;
    }
    return best;
}

/* The longest copy from position START whose every increment pays.  It may be empty.  */
static struct layout_copy choose_copy(const struct finder *finder, const struct jump *jump,
                                      uint32_t start)
{
    struct layout_copy copy = {jump->from, start, 0, 0, 0};
    double reaching = jump->count;
    for (uint32_t p = start, size = 0; reaching > 0; p++) {
        uint32_t block = finder->order[p];
        size += finder->problem->sizes[block];
        if (size > greatest_copy || !finder->copyable[block] || block == jump->from)
            break;
        const struct jump *onward = fall_through(finder, p);
        reaching *= onward && onward->count > 0 ? onward->count / finder->counts[block] : 0;
        double saved = jump->count - reaching;
        struct cost_benefit increment = {jump_saving * (saved - copy.saved),
                                         (size - copy.size) / bytes_per_instruction, 0};
        if (is_profitable(&increment, finder->effective_weight))
            copy = (struct layout_copy){jump->from, start, p + 1 - start, size, saved};
    }
    return copy;
}

uint32_t layout_find_copies(const struct layout_problem *problem, const uint32_t *order,
                            const double *counts, const bool *copyable, uint64_t effective_weight,
                            struct layout_copy *copies)
{
    uint32_t *first_jump = layout_index_jumps(problem);
    uint32_t *position = XNEWVEC(uint32_t, problem->n_blocks), n_copies = 0;
    for (uint32_t p = 0; p < problem->n_blocks; p++)
        position[order[p]] = p;
    struct finder finder = {problem, order, first_jump, counts, copyable, effective_weight};
    for (uint32_t p = 0; p < problem->n_blocks; p++) {
        const struct jump *jump = heaviest_jump(&finder, order[p]);
        if (!jump || fall_through(&finder, p))
            continue;
        copies[n_copies] = choose_copy(&finder, jump, position[jump->to]);
        n_copies += copies[n_copies].length > 0;
    }
    free(position);
    free(first_jump);
    return n_copies;
}
