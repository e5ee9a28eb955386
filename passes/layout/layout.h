/* Block layout: an order in which control mostly falls through, and otherwise jumps close by.  */
#ifndef ARCPROF_PASSES_LAYOUT_LAYOUT_H
#define ARCPROF_PASSES_LAYOUT_LAYOUT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum jump_kind {
    JUMP_ALWAYS,      /* It vanishes if its target comes next.  */
    JUMP_CONDITIONAL, /* It is not taken if its target comes next.  */
    JUMP_FIXED        /* It is taken wherever its target is, as through a table.  */
};

struct jump {
    uint32_t from, to;
    double count;
    enum jump_kind kind;
};

/* The blocks of one section.  Block 0 must stay first.  Jumps are sorted by source, and no two
   join the same blocks.  */
struct layout_problem {
    uint32_t n_blocks, n_jumps;
    const uint32_t *sizes; /* Bytes.  */
    const struct jump *jumps;
    double least_count; /* If its jumps add up to less, a greedy order will do.  */
};

/* The Ext-TSP score of ORDER, which lists the blocks.  Higher is better.  */
double layout_score(const struct layout_problem *problem, const uint32_t *order);

/* Replaces ORDER by one that scores no less.  */
void layout_blocks(const struct layout_problem *problem, uint32_t *order);

/* chains.c: a first order, greedily.  GIVEN settles what the counts do not.  */
void layout_by_chains(const struct layout_problem *problem, const uint32_t *given, uint32_t *order);

/* Against 1 for a conditional jump, whose instruction stays even if it falls through.  */
static const double vanished_jump_weight = 1.05;

/* The score of falling through, for each time that JUMP is made.  */
static inline double fall_through_weight(const struct jump *jump)
{
    return jump->kind == JUMP_ALWAYS        ? vanished_jump_weight
           : jump->kind == JUMP_CONDITIONAL ? 1
                                            : 0;
}

/* For each block and one more: where its jumps start.  From the heap.  */
uint32_t *layout_index_jumps(const struct layout_problem *problem);

/* copies.c: LENGTH blocks of the order, from position START, to copy after block AFTER.  */
struct layout_copy {
    uint32_t after, start, length;
    uint32_t size;
    double saved; /* Taken jumps.  */
};

/* COUNTS and COPYABLE are for each block.  COPIES has room for one after each.  Returns their
   number.  */
uint32_t layout_find_copies(const struct layout_problem *problem, const uint32_t *order,
                            const double *counts, const bool *copyable, uint64_t effective_weight,
                            struct layout_copy *copies);

#endif
