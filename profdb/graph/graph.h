/* A function's flow graph and its counts, free of any compiler's types.

   Block 0 is the entry and block 1 the exit; neither holds code.  The entry has exactly one
   arc, arc 0.  Arcs are sorted by source, so a block's outgoing arcs are adjacent.

   Counts obey one rule: a block's count is at least the sum of its incoming arcs, and at least
   the sum of its outgoing arcs.  The two differences are its "leaks": control that left by
   longjmp, exit or a kill, or that arrived by a second return from setjmp or fork.  Where
   nothing leaks, the flow "balances".  */
#ifndef ARCPROF_GRAPH_GRAPH_H
#define ARCPROF_GRAPH_GRAPH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    GRAPH_ENTRY = 0,
    GRAPH_EXIT = 1,
    GRAPH_FIRST_BLOCK = 2
};

/* "No block", "no arc", "no counter".  */
#define GRAPH_NONE UINT32_MAX

enum block_flags {
    /* Control may leave, or return twice, part-way through: the block holds a call.  */
    BLOCK_OPEN_END = 1,
    /* Control may arrive by no arc: a setjmp receiver or the target of a non-local goto.  */
    BLOCK_OPEN_START = 2,
    /* No code may be put at the block's start.  */
    BLOCK_SEALED = 4
};

enum arc_flags {
    /* No block can be put on the arc: it leaves a computed goto.  */
    ARC_UNSPLITTABLE = 1
};

/* What selects an arc among those of its source.  A two-way test is first brought to a normal
   form (a <= b becomes not a > b), so ARC_IF_TRUE and ARC_IF_FALSE follow the condition and
   not its spelling.  Values from ARC_FIRST_CASE up are hashes of case values or label names.  */
enum arc_label {
    ARC_ALWAYS,
    ARC_IF_TRUE,
    ARC_IF_FALSE,
    ARC_DEFAULT,
    ARC_EXCEPTION,
    ARC_FIRST_CASE
};

struct block {
    uint64_t count;
    /* Hashes of what the block does, for stale matching.  Each is 0 if there is nothing to
       hash, and none depends on a location or on the numbering of variables.  */
    uint32_t content;    /* Its statements, apart from the closing test and callees' names.  */
    uint32_t calls;      /* The names of the functions that it calls, in order.  */
    uint32_t test;       /* The closing test in normal form, with its operands and constants.  */
    uint32_t test_shape; /* The same without the constants.  */
    uint32_t line;       /* For display only.  */
    uint32_t size;       /* The compiler's estimate, in instructions.  */
    uint32_t flags;      /* enum block_flags.  */
};

struct arc {
    uint64_t count;
    uint32_t from, to;
    uint32_t label; /* enum arc_label.  */
    uint32_t flags; /* enum arc_flags.  */
};

struct graph {
    uint32_t n_blocks, n_arcs;
    struct block *blocks;
    struct arc *arcs;
};

/* The arcs at each block.  Those that leave block B are arcs first_out[B] to first_out[B+1]-1;
   those that enter it are in_arcs[first_in[B]] to in_arcs[first_in[B+1]-1].  */
struct adjacency {
    uint32_t *first_out, *first_in, *in_arcs;
};

/* Allocates zeroed blocks and arcs.  */
void graph_init(struct graph *graph, uint32_t n_blocks, uint32_t n_arcs);
void graph_copy(struct graph *copy, const struct graph *graph);
void graph_clear_counts(struct graph *graph);
void graph_free(struct graph *graph);

/* Whether the arcs are in range and keep the rules at the top of this file.  */
bool graph_is_well_formed(const struct graph *graph);

/* A hash of the arcs, their labels, and each block's content and test.  */
uint64_t graph_hash(const struct graph *graph);

/* The sum of the counts of the blocks that hold code.  */
uint64_t graph_weight(const struct graph *graph);

/* The sum of their sizes.  */
uint64_t graph_size(const struct graph *graph);

/* The first arc whose source is BLOCK or a later one.  */
uint32_t graph_first_arc(const struct graph *graph, uint32_t block);

void adjacency_init(struct adjacency *adjacency, const struct graph *graph);
void adjacency_free(struct adjacency *adjacency);

/* The sums of the counts of the arcs that enter and leave BLOCK.  */
uint64_t graph_inflow(const struct graph *graph, const struct adjacency *adjacency, uint32_t block);
uint64_t graph_outflow(const struct graph *graph, const struct adjacency *adjacency,
                       uint32_t block);

/* Marks BLOCK and all that lead to it, stopping at blocks that are marked already.  STACK has room
   for every block.  */
void graph_mark_ancestors(const struct graph *graph, const struct adjacency *adjacency,
                          uint32_t block, bool *marked, uint32_t *stack);

/* Counts saturate instead of wrapping.  */
static inline uint64_t count_add(uint64_t a, uint64_t b)
{
    uint64_t sum;
    return __builtin_add_overflow(a, b, &sum) ? UINT64_MAX : sum;
}

static inline uint64_t count_subtract(uint64_t a, uint64_t b)
{
    return a > b ? a - b : 0;
}

/* The nearest count to a NUMBER that is not negative.  */
static inline uint64_t count_of(double number)
{
    double raised = number + 0.5;
    return raised < (double)UINT64_MAX ? (uint64_t)raised : UINT64_MAX;
}

static inline uint64_t count_multiply(uint64_t a, uint64_t b)
{
    uint64_t product;
    return __builtin_mul_overflow(a, b, &product) ? UINT64_MAX : product;
}

#endif
