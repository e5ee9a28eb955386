/* Superblocks: traces that control can enter only at the top.  */
#ifndef ARCPROF_PASSES_SUPERBLOCK_SUPERBLOCK_H
#define ARCPROF_PASSES_SUPERBLOCK_SUPERBLOCK_H

#include "profdb/graph/graph.h"
#include "profdb/graph/trace-selection.h"

/* What the graph does not say about a block.  */
struct block_facts {
    const char *obstacle;      /* Why it cannot be copied, or null.  */
    unsigned merged;           /* The values that depend on the way in.  */
    bool may_peel, may_unroll; /* If it heads a loop.  */
};

enum enlargement {
    COPY_TAIL,
    COPY_TARGET,
    COPY_PEELED,
    COPY_UNROLLED
};

/* Copies of LENGTH blocks in a row.  Once they are made, the arc from block AFTER to the first
   original moves to its copy, that copy's arc to the second original moves likewise, and so on.
   Copies are numbered on from the graph's blocks, and may be copied in their turn.  */
struct copied_path {
    enum enlargement kind;
    uint32_t after, length;
    uint64_t count; /* How often the moved arc was taken.  */
    double share;   /* Of that, what is left: an unrolled loop goes back half as often.  */
    uint64_t size;
};

/* A block that could not be copied to remove a side entrance.  */
struct kept_entrance {
    uint32_t block;
    const char *reason;
};

struct superblock_plan {
    uint32_t n_paths, n_copies, n_kept;
    struct copied_path *paths; /* To be made in this order.  */
    uint32_t *originals;       /* For each copy.  */
    uint32_t *next;            /* For each block and copy: the next of its superblock, or none.  */
    struct kept_entrance *kept;
};

/* No arc with ARC_UNSPLITTABLE is moved.  */
void superblocks_plan(struct superblock_plan *plan, const struct graph *graph,
                      const struct block_facts *facts, struct trace_limits limits,
                      uint64_t effective_weight);
void superblocks_free(struct superblock_plan *plan);

#endif
