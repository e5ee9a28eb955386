/* Which blocks and arcs of two versions of a function correspond.  Part of stale matching.  */
#ifndef ARCPROF_MATCH_PAIRING_H
#define ARCPROF_MATCH_PAIRING_H

#include "profdb/graph/graph.h"

enum {
    /* How many blocks a look along a straight line may cross.  Splitting and inlining put only a
       few in a row, and a limit keeps the cost linear.  */
    PAIRING_LOOKAHEAD = 6
};

struct version {
    const struct graph *graph;
    struct adjacency adjacency;
    uint32_t *partner;       /* For each block: its pair in the other version, or GRAPH_NONE.  */
    uint32_t *arcs_by_label; /* The arcs, with those of each block sorted by label.  */
    uint32_t *arc_towards;   /* Scratch for each block; GRAPH_NONE between calls.  */
};

struct pairing {
    struct version old, current;
    /* For each arc of the current version: the old arc that the latest alignment of its source
       gave it, or GRAPH_NONE.  */
    uint32_t *by_label, *by_target;
};

/* Starts with no block paired.  */
void pairing_init(struct pairing *pairing, const struct graph *old, const struct graph *current);
void pairing_free(struct pairing *pairing);

/* Pairs all the blocks that it can (pair-blocks.c).  */
void pairing_find_partners(struct pairing *pairing);

/* Each aligns the arcs of block OLD with those of block CURRENT, one to one: by their labels, or by
   whether their targets are partners.  The second returns how many found a counterpart.  */
void pairing_align_labels(struct pairing *pairing, uint32_t old, uint32_t current);
uint32_t pairing_align_targets(struct pairing *pairing, uint32_t old, uint32_t current);

enum case_numbering {
    CASES_UNKNOWN,
    CASES_KEPT,
    CASES_RENUMBERED
};

/* Whether a switch's labels mean what they did, judged by comparing its two alignments.  An
   interpreter's opcodes are often renumbered between releases.  */
enum case_numbering pairing_compare_cases(const struct pairing *pairing, uint32_t current);

/* The first block from BLOCK onwards that is not empty.  */
uint32_t version_skip_empty(const struct version *version, uint32_t block);

static inline uint32_t version_out_degree(const struct version *version, uint32_t block)
{
    return version->adjacency.first_out[block + 1] - version->adjacency.first_out[block];
}

static inline uint32_t version_in_degree(const struct version *version, uint32_t block)
{
    return version->adjacency.first_in[block + 1] - version->adjacency.first_in[block];
}

static inline uint32_t version_successor(const struct version *version, uint32_t block, uint32_t i)
{
    return version->graph->arcs[version->adjacency.first_out[block] + i].to;
}

static inline uint32_t version_predecessor(const struct version *version, uint32_t block,
                                           uint32_t i)
{
    const struct adjacency *adjacency = &version->adjacency;
    return version->graph->arcs[adjacency->in_arcs[adjacency->first_in[block] + i]].from;
}

/* Whether BLOCK does nothing but pass control on.  */
static inline bool version_is_empty(const struct version *version, uint32_t block)
{
    const struct block *b = &version->graph->blocks[block];
    return block >= GRAPH_FIRST_BLOCK && !b->content && !b->calls &&
           version_out_degree(version, block) == 1;
}

/* Whether BLOCK ends in a switch or a computed goto.  */
static inline bool version_is_switch(const struct version *version, uint32_t block)
{
    if (version_out_degree(version, block) < 2)
        return false;
    uint32_t label = version->graph->arcs[version->adjacency.first_out[block]].label;
    return label == ARC_DEFAULT || label >= ARC_FIRST_CASE;
}

#endif
