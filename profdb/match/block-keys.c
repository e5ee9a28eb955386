/* Keys for recognising blocks.  None depends on the order of blocks or arcs, on empty blocks, or
   on the values of a switch's cases, since all these change while the code stays the same.  */
#include "profdb/match/block-keys.h"

#include "profdb/base/hash.h"
#include "profdb/graph/graph.h"

#include <libiberty.h>
#include <stdlib.h>

enum {
    /* In blocks.  An interpreter's cases often begin with the same two or three type tests, and
       differ only after them.  Any deeper, and more edits would spoil the key.  */
    SEQUEL_DEPTH = 3
};

static uint64_t both(uint32_t a, uint32_t b)
{
    return a && b ? (uint64_t)a << 32 | b : 0;
}

static struct block_keys own_keys(const struct version *version, uint32_t b)
{
    const struct block *block = &version->graph->blocks[b];
    bool is_blank = !block->content && !block->calls && !block->test;
    uint64_t exact = hash_word(hash_word(hash_word(0, block->content), block->calls), block->test);

    return (struct block_keys){{
        [KEY_EXACT] = is_blank ? 0 : exact,
        [KEY_CALLS_AND_TEST] = both(block->calls, block->test),
        [KEY_CONTENT_AND_TEST] = both(block->content, block->test),
        [KEY_CONTENT_AND_SHAPE] = both(block->content, block->test_shape),
        [KEY_TEST] = block->test,
        [KEY_CONTENT_AND_CALLS] = both(block->content, block->calls),
        [KEY_CALLS] = block->calls,
        [KEY_CONTENT] = block->content,
        [KEY_SHAPE] = block->test_shape,
        [KEY_SWITCH] = version_is_switch(version, b),
    }};
}

/* Mixes each block's hash with those of its successors and, if BOTH_WAYS, its predecessors.  */
static void mix_with_neighbours(const struct version *version, uint64_t *hashes, bool both_ways)
{
    const struct graph *graph = version->graph;
    uint64_t *before = XDUPVEC(uint64_t, hashes, graph->n_blocks);

    for (uint32_t b = 0; b < graph->n_blocks; b++)
        hashes[b] = hash_word(0, before[b]);
    for (uint32_t a = 0; a < graph->n_arcs; a++) {
        const struct arc *arc = &graph->arcs[a];
        if (version_is_empty(version, arc->from))
            continue;
        uint32_t to = version_skip_empty(version, arc->to);
        uint32_t label = arc->label < ARC_FIRST_CASE ? arc->label : ARC_FIRST_CASE;
        hashes[arc->from] += hash_word(before[to], label);
        if (both_ways)
            hashes[to] += hash_word(before[arc->from], ~label);
    }
    free(before);
}

static void add_context_keys(const struct version *version, struct block_keys *keys,
                             enum key_kind kind, int depth, bool both_ways)
{
    uint32_t n_blocks = version->graph->n_blocks;
    uint64_t *hashes = XNEWVEC(uint64_t, n_blocks);

    for (uint32_t b = 0; b < n_blocks; b++)
        hashes[b] = keys[b].of_kind[KEY_EXACT];
    for (int step = 0; step < depth; step++)
        mix_with_neighbours(version, hashes, both_ways);
    for (uint32_t b = 0; b < n_blocks; b++)
        keys[b].of_kind[kind] = keys[b].of_kind[KEY_EXACT] ? hashes[b] : 0;
    free(hashes);
}

struct block_keys *block_keys_compute(const struct version *version)
{
    struct block_keys *keys = XNEWVEC(struct block_keys, version->graph->n_blocks);

    for (uint32_t b = 0; b < version->graph->n_blocks; b++)
        keys[b] = own_keys(version, b);
    add_context_keys(version, keys, KEY_EXACT_AND_SEQUEL, SEQUEL_DEPTH, false);
    add_context_keys(version, keys, KEY_EXACT_AND_NEIGHBOURS, 1, true);
    return keys;
}
