/* Pairing the blocks of two versions of a function.

   There is one rule: of some "candidates" from each version, two are paired if they alone have a
   certain key.  The candidates may be all the unpaired blocks, which finds "seeds".  Or they may
   be only those next to an existing pair, where a key that is common in the function is often
   unique; this "spreads" from the seeds.  Each kind of key in turn, from the surest to the
   loosest, is used in both ways, so that a loose key meets only what better ones left.

   No choice depends on the numbering of blocks, so two copies of one graph pair perfectly.

   Each kind of key costs a few passes over the graph, and the sorting of their candidates.  */
#include "profdb/base/compare.h"
#include "profdb/graph/graph.h"
#include "profdb/match/block-keys.h"
#include "profdb/match/pairing.h"

#include <libiberty.h>
#include <stdlib.h>

struct candidate {
    uint64_t key;
    uint32_t block;
};

/* One version's half of the work.  */
struct side {
    struct version *version;
    struct block_keys *keys;
    struct candidate *candidates;
    uint32_t n_candidates;
    bool *is_candidate; /* For each block.  */
};

struct pairer {
    struct pairing *pairing;
    struct side old, current;
    uint32_t *paired, n_paired; /* Blocks of the current version, in the order of pairing.  */
    enum key_kind loosest;      /* The last kind of key that is in use yet.  */
    bool last_resort;           /* Whether position alone may now pair blocks.  */
};

static void side_init(struct side *side, struct version *version)
{
    *side = (struct side){.version = version,
                          .keys = block_keys_compute(version),
                          .candidates = XNEWVEC(struct candidate, version->graph->n_blocks),
                          .is_candidate = XCNEWVEC(bool, version->graph->n_blocks)};
}

static void side_free(struct side *side)
{
    free(side->keys);
    free(side->candidates);
    free(side->is_candidate);
}

static bool is_paired(const struct side *side, uint32_t block)
{
    return side->version->partner[block] != GRAPH_NONE;
}

static void pair(struct pairer *pairer, uint32_t old, uint32_t current)
{
    pairer->pairing->old.partner[old] = current;
    pairer->pairing->current.partner[current] = old;
    pairer->paired[pairer->n_paired++] = current;
}

static void propose(struct side *side, uint32_t block)
{
    if (!is_paired(side, block) && !side->is_candidate[block]) {
        side->is_candidate[block] = true;
        side->candidates[side->n_candidates++].block = block;
    }
}

/* Proposes BLOCK and the line of unpaired blocks that must follow it.  */
static void propose_onwards(struct side *side, uint32_t block)
{
    for (int step = 0; step < PAIRING_LOOKAHEAD && !is_paired(side, block); step++) {
        propose(side, block);
        if (version_out_degree(side->version, block) != 1)
            break;
        block = version_successor(side->version, block, 0);
    }
}

/* Proposes BLOCK and the line of unpaired blocks that must precede it.  */
static void propose_backwards(struct side *side, uint32_t block)
{
    for (int step = 0; step < PAIRING_LOOKAHEAD && !is_paired(side, block); step++) {
        propose(side, block);
        if (version_in_degree(side->version, block) != 1)
            break;
        block = version_predecessor(side->version, block, 0);
    }
}

static void propose_successors(struct side *side, uint32_t block)
{
    for (uint32_t i = 0; i < version_out_degree(side->version, block); i++)
        propose_onwards(side, version_successor(side->version, block, i));
}

static void propose_predecessors(struct side *side, uint32_t block)
{
    for (uint32_t i = 0; i < version_in_degree(side->version, block); i++)
        propose_backwards(side, version_predecessor(side->version, block, i));
}

static void propose_all(struct side *side)
{
    for (uint32_t b = 0; b < side->version->graph->n_blocks; b++)
        propose(side, b);
}

static void dismiss_candidates(struct side *side)
{
    while (side->n_candidates > 0)
        side->is_candidate[side->candidates[--side->n_candidates].block] = false;
}

/* Ties need no breaking: candidates that share a key are all passed over.  */
static int compare_candidates(const void *left, const void *right)
{
    const struct candidate *a = left, *b = right;
    return ORDER(a->key, b->key);
}

static void sort_candidates(struct side *side, enum key_kind kind)
{
    for (uint32_t i = 0; i < side->n_candidates; i++) {
        uint32_t b = side->candidates[i].block;
        side->candidates[i].key = is_paired(side, b) ? 0 : side->keys[b].of_kind[kind];
    }
    qsort(side->candidates, side->n_candidates, sizeof *side->candidates, compare_candidates);
}

static bool has_unique_key(const struct side *side, uint32_t i)
{
    uint64_t key = side->candidates[i].key;
    return key != 0 && (i == 0 || side->candidates[i - 1].key != key) &&
           (i + 1 == side->n_candidates || side->candidates[i + 1].key != key);
}

static void pair_by_key(struct pairer *pairer, enum key_kind kind)
{
    struct side *old = &pairer->old, *current = &pairer->current;

    sort_candidates(old, kind);
    sort_candidates(current, kind);
    for (uint32_t i = 0, j = 0; i < old->n_candidates && j < current->n_candidates;) {
        struct candidate was = old->candidates[i], now = current->candidates[j];
        if (was.key == now.key && has_unique_key(old, i) && has_unique_key(current, j))
            pair(pairer, was.block, now.block);
        i += was.key <= now.key;
        j += now.key <= was.key;
    }
}

/* Tries the keys from FIRST to the loosest in use, and dismisses the candidates.  */
static void pair_candidates(struct pairer *pairer, enum key_kind first)
{
    if (pairer->old.n_candidates > 0 && pairer->current.n_candidates > 0)
        for (enum key_kind kind = first; kind <= pairer->loosest; kind++)
            pair_by_key(pairer, kind);
    dismiss_candidates(&pairer->old);
    dismiss_candidates(&pairer->current);
}

static bool are_twins(const struct pairer *pairer, uint32_t old, uint32_t current)
{
    const struct version *was = pairer->old.version, *now = pairer->current.version;
    uint64_t key = pairer->old.keys[old].of_kind[KEY_EXACT];

    if (key != pairer->current.keys[current].of_kind[KEY_EXACT])
        return false;
    /* Only their arcs can tell an empty latch from an empty block on one arc into it.  */
    return key != 0 || (version_out_degree(was, old) == version_out_degree(now, current) &&
                        version_in_degree(was, old) == version_in_degree(now, current));
}

/* Whether two blocks lead to the same places, so that one is probably the other rewritten.  */
static bool have_same_targets(struct pairer *pairer, uint32_t old, uint32_t current)
{
    uint32_t degree = version_out_degree(pairer->old.version, old);
    /* A wide switch would be aligned again for each arc into it.  It has a key of its own.  */
    return degree <= 2 && degree == version_out_degree(pairer->current.version, current) &&
           pairing_align_targets(pairer->pairing, old, current) == degree;
}

/* OLD and CURRENT are the targets of arcs that correspond.  */
static void pair_targets(struct pairer *pairer, uint32_t old, uint32_t current)
{
    if (!is_paired(&pairer->old, old) && !is_paired(&pairer->current, current) &&
        are_twins(pairer, old, current)) {
        pair(pairer, old, current);
        return;
    }
    if (is_paired(&pairer->old, old) && pairer->old.version->partner[old] == current)
        return;
    old = version_skip_empty(pairer->old.version, old);
    current = version_skip_empty(pairer->current.version, current);
    propose_onwards(&pairer->old, old);
    propose_onwards(&pairer->current, current);
    pair_candidates(pairer, KEY_EXACT);

    if (pairer->last_resort && !is_paired(&pairer->old, old) &&
        !is_paired(&pairer->current, current) && have_same_targets(pairer, old, current))
        pair(pairer, old, current);
}

/* Aligns two paired blocks' arcs by label, and returns whether the labels mean the same.  */
static bool labels_correspond(struct pairer *pairer, uint32_t old, uint32_t current)
{
    struct pairing *pairing = pairer->pairing;
    const struct block *was = &pairing->old.graph->blocks[old];
    const struct block *now = &pairing->current.graph->blocks[current];

    pairing_align_labels(pairing, old, current);
    if (!version_is_switch(&pairing->current, current))
        return was->test == now->test || was->test_shape == now->test_shape;
    pairing_align_targets(pairing, old, current);
    enum case_numbering numbering = pairing_compare_cases(pairing, current);
    return numbering == CASES_KEPT ||
           (numbering == CASES_UNKNOWN && pairer->last_resort && was->test == now->test);
}

static void spread_from(struct pairer *pairer, uint32_t current)
{
    const struct pairing *pairing = pairer->pairing;
    const uint32_t *first_out = pairing->current.adjacency.first_out;
    uint32_t old = pairing->current.partner[current];

    if (labels_correspond(pairer, old, current))
        for (uint32_t a = first_out[current]; a < first_out[current + 1]; a++)
            if (pairing->by_label[a] != GRAPH_NONE)
                pair_targets(pairer, pairing->old.graph->arcs[pairing->by_label[a]].to,
                             pairing->current.graph->arcs[a].to);

    propose_successors(&pairer->old, old);
    propose_successors(&pairer->current, current);
    pair_candidates(pairer, KEY_EXACT);

    propose_predecessors(&pairer->old, old);
    propose_predecessors(&pairer->current, current);
    pair_candidates(pairer, KEY_EXACT);
}

/* Spreads from the pairs numbered FIRST and up, including those that this makes.  */
static void spread(struct pairer *pairer, uint32_t first)
{
    for (uint32_t i = first; i < pairer->n_paired; i++)
        spread_from(pairer, pairer->paired[i]);
}

static void find_seeds(struct pairer *pairer)
{
    propose_all(&pairer->old);
    propose_all(&pairer->current);
    pair_candidates(pairer, pairer->loosest);
}

/* Whether a paired block next to CURRENT lies on the same side of its partner.  */
static bool has_support(struct pairer *pairer, uint32_t current)
{
    const struct version *was = pairer->old.version, *now = pairer->current.version;
    uint32_t old = now->partner[current];
    bool found = pairing_align_targets(pairer->pairing, old, current) > 0;

    for (uint32_t i = 0; i < version_in_degree(was, old); i++)
        pairer->old.is_candidate[version_predecessor(was, old, i)] = true;
    for (uint32_t i = 0; i < version_in_degree(now, current); i++) {
        uint32_t partner = now->partner[version_predecessor(now, current, i)];
        found |= partner != GRAPH_NONE && pairer->old.is_candidate[partner];
    }
    for (uint32_t i = 0; i < version_in_degree(was, old); i++)
        pairer->old.is_candidate[version_predecessor(was, old, i)] = false;
    return found;
}

/* A test or a few statements may be deleted in one place and written in another by chance.  So
   such a seed, numbered FIRST to END - 1, stands only if its surroundings came to agree.  */
static void drop_unsupported_seeds(struct pairer *pairer, uint32_t first, uint32_t end)
{
    struct pairing *pairing = pairer->pairing;
    uint32_t n_kept = first;

    for (uint32_t i = first; i < pairer->n_paired; i++) {
        uint32_t current = pairer->paired[i];
        if (i >= end || has_support(pairer, current)) {
            pairer->paired[n_kept++] = current;
        } else {
            pairing->old.partner[pairing->current.partner[current]] = GRAPH_NONE;
            pairing->current.partner[current] = GRAPH_NONE;
        }
    }
    pairer->n_paired = n_kept;
}

static void bring_in_key(struct pairer *pairer, enum key_kind kind)
{
    pairer->loosest = kind;
    /* A loose key is surer beside a pair than alone, but a unique exact key is surest of all.  */
    if (kind != KEY_EXACT)
        spread(pairer, 0);
    if (kind == KEY_SHAPE)
        return;

    uint32_t first_seed = pairer->n_paired;
    find_seeds(pairer);
    uint32_t end_of_seeds = pairer->n_paired;
    spread(pairer, first_seed);
    if (kind == KEY_TEST || kind == KEY_CONTENT || kind == KEY_SWITCH)
        drop_unsupported_seeds(pairer, first_seed, end_of_seeds);
}

void pairing_find_partners(struct pairing *pairing)
{
    struct pairer pairer = {.pairing = pairing,
                            .paired = XNEWVEC(uint32_t, pairing->current.graph->n_blocks)};
    side_init(&pairer.old, &pairing->old);
    side_init(&pairer.current, &pairing->current);

    pair(&pairer, GRAPH_ENTRY, GRAPH_ENTRY);
    pair(&pairer, GRAPH_EXIT, GRAPH_EXIT);
    for (enum key_kind kind = KEY_EXACT; kind < N_KEY_KINDS; kind++)
        bring_in_key(&pairer, kind);
    pairer.last_resort = true;
    spread(&pairer, 0);

    side_free(&pairer.old);
    side_free(&pairer.current);
    free(pairer.paired);
}
