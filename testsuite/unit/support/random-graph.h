/* Seeded random flow graphs, and true counts for them, for property tests.  */
#ifndef ARCPROF_RANDOM_GRAPH_H
#define ARCPROF_RANDOM_GRAPH_H

#include "profdb/graph/graph.h"

/* Any state is a good seed: struct rng rng = {seed}.  */
struct rng {
    uint64_t state;
};

uint64_t rng_next(struct rng *rng);
/* A number from 0 to BOUND - 1.  */
uint32_t rng_below(struct rng *rng, uint32_t bound);
bool rng_one_in(struct rng *rng, uint32_t n);

/* Makes a well-formed graph of N_BLOCKS blocks, at least 3, with all counts zero.  It may have
   reducible and irreducible loops, switches, self loops, blocks with no successor, endless loops
   and open blocks.  The entry reaches every block, and no two arcs join the same blocks.  As in
   real code, some hashes are common to many blocks and some blocks are empty.  */
void random_graph(struct graph *graph, struct rng *rng, uint32_t n_blocks);

/* Gives BLOCK the hashes of a block that is not empty and has N_SUCCESSORS.  */
void random_hashes(struct block *block, struct rng *rng, uint32_t n_successors);

enum edit {
    /* These leave the counts true, as when a compiler shapes the same source differently.  */
    EDIT_SPLIT_BLOCK,
    EDIT_MERGE_OR_DELETE_BLOCK,
    EDIT_INSERT_BLOCK,
    N_MILD_EDITS,
    EDIT_INSERT_BRANCH = N_MILD_EDITS,
    EDIT_INVERT_TEST,
    EDIT_CHANGE_CONSTANT,
    EDIT_ADD_CASE,
    EDIT_DROP_CASE,
    N_EDITS
};

/* Makes EDIT at a random place, or does nothing if that place does not suit it.  */
void random_edit(struct graph *graph, struct rng *rng, enum edit edit);

/* Shuffles the blocks, and each block's arcs.  Counts move with them.  */
void random_renumber(struct graph *graph, struct rng *rng);

/* A plain walk runs from the entry to the exit or to a block with no successor.  */
enum walk_flags {
    /* Walks also end in BLOCK_OPEN_END blocks, and begin in BLOCK_OPEN_START ones.  */
    WALK_LEAKS = 1,
    /* Walks also end anywhere, as if killed.  Only these enter endless loops.  */
    WALK_CUTS = 2
};

/* Picks a bias for each branch, and adds N_WALKS walks to the counts of GRAPH's blocks and arcs.
   Returns the number that ended elsewhere than at the exit.  */
uint32_t random_walks(struct graph *graph, struct rng *rng, uint32_t n_walks, unsigned flags);

/* The first block that breaks the rule in graph.h, or GRAPH_NONE.  Unless CUT_FRAMES, a leak
   breaks it too, except in an open block or one that cannot reach the exit.  */
uint32_t first_unsound_block(const struct graph *graph, bool cut_frames);

/* The first block that has a count, though no counted path leads to it from the entry or from a
   block whose count exceeds its inflow; or GRAPH_NONE.  */
uint32_t first_stranded_block(const struct graph *graph);

/* Whether two graphs of one shape have the same counts.  */
bool same_counts(const struct graph *a, const struct graph *b);

#endif
