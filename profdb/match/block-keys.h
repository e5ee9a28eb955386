/* The keys by which blocks of two versions are recognised.  Part of stale matching.  */
#ifndef ARCPROF_MATCH_BLOCK_KEYS_H
#define ARCPROF_MATCH_BLOCK_KEYS_H

#include "profdb/match/pairing.h"

/* From the surest to the loosest.  Keys with the test come before those without: when a block has
   been split, the half that branches has more use for the old counts.  */
enum key_kind {
    KEY_EXACT,
    KEY_EXACT_AND_SEQUEL,     /* And the exact keys of the next few blocks on every path.  */
    KEY_EXACT_AND_NEIGHBOURS, /* And those of its predecessors and successors.  */
    KEY_CALLS_AND_TEST,
    KEY_CONTENT_AND_TEST,
    KEY_CONTENT_AND_SHAPE,
    KEY_TEST,
    KEY_CONTENT_AND_CALLS,
    KEY_CALLS,
    KEY_CONTENT,
    KEY_SHAPE,
    KEY_SWITCH, /* Merely that it ends in one.  */
    N_KEY_KINDS
};

/* A key is 0 if the block lacks what it hashes; such a key matches nothing.  */
struct block_keys {
    uint64_t of_kind[N_KEY_KINDS];
};

/* The keys of each block.  The caller frees the array.  */
struct block_keys *block_keys_compute(const struct version *version);

#endif
