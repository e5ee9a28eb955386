#include "profdb/base/hash.h"
#include "testsuite/unit/support/random-graph.h"

#include <libiberty.h>
#include <stdlib.h>

enum {
    /* In blocks.  Most jumps are short, so that large graphs are long and thin like real ones.  */
    NEAR_JUMP = 8,
    MAX_SUCCESSORS = 8,
    /* How many different hashes the commonplace statements and tests have.  */
    COMMON_HASHES = 6,
    /* In steps for each block of the graph.  A longer walk takes the shortest way to an end.  */
    WALK_PATIENCE = 20
};

uint64_t rng_next(struct rng *rng)
{
    return rng->state = hash_word(0, rng->state);
}

uint32_t rng_below(struct rng *rng, uint32_t bound)
{
    return rng_next(rng) % bound;
}

bool rng_one_in(struct rng *rng, uint32_t n)
{
    return rng_below(rng, n) == 0;
}

static uint32_t random_hash(struct rng *rng)
{
    return rng_one_in(rng, 3) ? 1 + rng_below(rng, COMMON_HASHES) : (uint32_t)rng_next(rng) | 1;
}

void random_hashes(struct block *block, struct rng *rng, uint32_t n_successors)
{
    block->content = random_hash(rng);
    block->calls = rng_one_in(rng, 3) ? random_hash(rng) : 0;
    block->test_shape = n_successors > 1 ? random_hash(rng) : 0;
    block->test = n_successors > 1 ? hash_word(block->test_shape, rng_below(rng, 3)) | 1 : 0;
}

static uint32_t random_target(struct rng *rng, uint32_t from, uint32_t n_blocks)
{
    uint32_t reach = rng_one_in(rng, 50) ? n_blocks : NEAR_JUMP;
    uint32_t distance = rng_below(rng, reach);
    if (rng_one_in(rng, 5))
        return from - distance % (from - GRAPH_FIRST_BLOCK + 1);
    return from + 1 + distance < n_blocks ? from + 1 + distance : GRAPH_EXIT;
}

static uint32_t random_degree(struct rng *rng)
{
    if (rng_one_in(rng, 25))
        return 0;
    if (rng_one_in(rng, 20))
        return 3 + rng_below(rng, MAX_SUCCESSORS - 2);
    return 1 + rng_below(rng, 2);
}

/* Appends the arcs of block FROM.  One leads to the next block if nothing else has yet.  */
static uint32_t add_successors(struct graph *graph, struct rng *rng, uint32_t from, bool *reached)
{
    struct arc *arcs = &graph->arcs[graph->n_arcs];
    uint32_t next = from + 1 < graph->n_blocks ? from + 1 : GRAPH_EXIT;
    uint32_t n = 0;

    if (!reached[next])
        arcs[n++].to = next;
    for (uint32_t tries = n, degree = random_degree(rng); tries < degree; tries++) {
        uint32_t to = random_target(rng, from, graph->n_blocks), i = 0;
        while (i < n && arcs[i].to != to)
            i++;
        if (i == n)
            arcs[n++].to = to;
    }
    for (uint32_t i = 0; i < n; i++) {
        arcs[i].from = from;
        arcs[i].label = n == 1 ? ARC_ALWAYS : n == 2 ? ARC_IF_TRUE + i : ARC_FIRST_CASE + i;
        reached[arcs[i].to] = true;
    }
    if (n > 2)
        arcs[0].label = ARC_DEFAULT;
    graph->n_arcs += n;
    return n;
}

void random_graph(struct graph *graph, struct rng *rng, uint32_t n_blocks)
{
    bool *reached = XCNEWVEC(bool, n_blocks);

    graph_init(graph, n_blocks, n_blocks * MAX_SUCCESSORS);
    graph->arcs[0] = (struct arc){.from = GRAPH_ENTRY, .to = GRAPH_FIRST_BLOCK};
    graph->n_arcs = 1;
    for (uint32_t b = GRAPH_FIRST_BLOCK; b < n_blocks; b++) {
        struct block *block = &graph->blocks[b];
        uint32_t n_successors = add_successors(graph, rng, b, reached);
        if (n_successors != 1 || !rng_one_in(rng, 6))
            random_hashes(block, rng, n_successors);
        if (block->calls || n_successors == 0)
            block->flags |= BLOCK_OPEN_END;
        if (rng_one_in(rng, 40))
            block->flags |= BLOCK_OPEN_START;
    }
    free(reached);
}

/* For each block, the fewest arcs to the exit or, if DEAD_ENDS, to any block with no successor;
   GRAPH_NONE where there is no way.  */
static uint32_t *distances_to_end(const struct graph *graph, const struct adjacency *adjacency,
                                  bool dead_ends)
{
    uint32_t *distance = XNEWVEC(uint32_t, graph->n_blocks);
    uint32_t *queue = XNEWVEC(uint32_t, graph->n_blocks);
    uint32_t n_queued = 0;

    for (uint32_t b = 0; b < graph->n_blocks; b++) {
        bool is_end = b == GRAPH_EXIT ||
                      (dead_ends && adjacency->first_out[b] == adjacency->first_out[b + 1]);
        distance[b] = is_end ? 0 : GRAPH_NONE;
        if (is_end)
            queue[n_queued++] = b;
    }
    for (uint32_t head = 0; head < n_queued; head++) {
        uint32_t b = queue[head];
        for (uint32_t i = adjacency->first_in[b]; i < adjacency->first_in[b + 1]; i++) {
            uint32_t from = graph->arcs[adjacency->in_arcs[i]].from;
            if (distance[from] == GRAPH_NONE) {
                distance[from] = distance[b] + 1;
                queue[n_queued++] = from;
            }
        }
    }
    free(queue);
    return distance;
}

struct walker {
    struct graph *graph;
    struct rng *rng;
    unsigned flags;
    struct adjacency adjacency;
    uint32_t *distance; /* To an end, for each block.  */
    uint32_t *bias;     /* For each arc.  */
};

/* The arc by which a walk leaves BLOCK, or GRAPH_NONE.  */
static uint32_t choose_arc(struct walker *walker, uint32_t block, bool hurry)
{
    const uint32_t *first_out = walker->adjacency.first_out;
    uint32_t chosen = GRAPH_NONE, total = 0;

    for (uint32_t a = first_out[block]; a < first_out[block + 1]; a++) {
        uint32_t distance = walker->distance[walker->graph->arcs[a].to];
        if (hurry ? distance >= walker->distance[block]
                  : distance == GRAPH_NONE && !(walker->flags & WALK_CUTS))
            continue;
        total += walker->bias[a];
        if (rng_below(walker->rng, total) < walker->bias[a])
            chosen = a;
    }
    return chosen;
}

static bool stops_early(struct walker *walker, uint32_t block)
{
    const struct graph *graph = walker->graph;
    if (block < GRAPH_FIRST_BLOCK)
        return false;
    if (walker->flags & WALK_LEAKS && graph->blocks[block].flags & BLOCK_OPEN_END &&
        rng_one_in(walker->rng, 2 * graph->n_blocks))
        return true;
    return walker->flags & WALK_CUTS && rng_one_in(walker->rng, 4 * graph->n_blocks);
}

/* Returns the block in which the walk ends.  */
static uint32_t walk_from(struct walker *walker, uint32_t block)
{
    struct graph *graph = walker->graph;
    for (uint32_t steps = 0;; steps++) {
        graph->blocks[block].count++;
        uint32_t a = choose_arc(walker, block, steps > WALK_PATIENCE * graph->n_blocks);
        if (a == GRAPH_NONE || stops_early(walker, block))
            return block;
        graph->arcs[a].count++;
        block = graph->arcs[a].to;
    }
}

static uint32_t choose_start(struct walker *walker)
{
    uint32_t b = rng_below(walker->rng, walker->graph->n_blocks);
    bool open = walker->flags & WALK_LEAKS && walker->graph->blocks[b].flags & BLOCK_OPEN_START;
    return open && walker->distance[b] != GRAPH_NONE ? b : GRAPH_ENTRY;
}

uint32_t random_walks(struct graph *graph, struct rng *rng, uint32_t n_walks, unsigned flags)
{
    struct walker walker = {.graph = graph, .rng = rng, .flags = flags};
    uint32_t n_unfinished = 0;

    adjacency_init(&walker.adjacency, graph);
    walker.distance = distances_to_end(graph, &walker.adjacency, true);
    walker.bias = XNEWVEC(uint32_t, graph->n_arcs);
    /* Ends are unlikely, or few walks would get far into a large graph.  */
    for (uint32_t a = 0; a < graph->n_arcs; a++)
        walker.bias[a] = walker.distance[graph->arcs[a].to] ? 16u << rng_below(rng, 7) : 1;

    for (uint32_t i = 0; i < n_walks; i++)
        n_unfinished += walk_from(&walker, choose_start(&walker)) != GRAPH_EXIT;

    free(walker.bias);
    free(walker.distance);
    adjacency_free(&walker.adjacency);
    return n_unfinished;
}

static bool is_sound(const struct graph *graph, const struct adjacency *adjacency, uint32_t b,
                     bool cut_frames, bool reaches_exit)
{
    const struct block *block = &graph->blocks[b];
    uint64_t in = graph_inflow(graph, adjacency, b), out = graph_outflow(graph, adjacency, b);

    if (b < GRAPH_FIRST_BLOCK)
        return block->count == (b == GRAPH_ENTRY ? out : in);
    if (block->count < in || block->count < out)
        return false;
    if (cut_frames || block->flags & BLOCK_OPEN_END)
        return true;
    return (block->count == in || block->flags & BLOCK_OPEN_START) &&
           (block->count == out || !reaches_exit);
}

uint32_t first_unsound_block(const struct graph *graph, bool cut_frames)
{
    struct adjacency adjacency;
    adjacency_init(&adjacency, graph);
    uint32_t *distance = distances_to_end(graph, &adjacency, false);

    uint32_t b = 0;
    while (b < graph->n_blocks &&
           is_sound(graph, &adjacency, b, cut_frames, distance[b] != GRAPH_NONE))
        b++;

    free(distance);
    adjacency_free(&adjacency);
    return b < graph->n_blocks ? b : GRAPH_NONE;
}

uint32_t first_stranded_block(const struct graph *graph)
{
    struct adjacency adjacency;
    adjacency_init(&adjacency, graph);
    bool *reached = XNEWVEC(bool, graph->n_blocks);
    uint32_t *stack = XNEWVEC(uint32_t, graph->n_blocks);
    uint32_t depth = 0;

    for (uint32_t b = 0; b < graph->n_blocks; b++) {
        reached[b] = graph->blocks[b].count > graph_inflow(graph, &adjacency, b);
        if (reached[b])
            stack[depth++] = b;
    }
    while (depth > 0) {
        uint32_t b = stack[--depth];
        for (uint32_t a = adjacency.first_out[b]; a < adjacency.first_out[b + 1]; a++) {
            const struct arc *arc = &graph->arcs[a];
            if (arc->count && !reached[arc->to]) {
                reached[arc->to] = true;
                stack[depth++] = arc->to;
            }
        }
    }
    uint32_t b = 0;
    while (b < graph->n_blocks && (reached[b] || !graph->blocks[b].count))
        b++;

    free(stack);
    free(reached);
    adjacency_free(&adjacency);
    return b < graph->n_blocks ? b : GRAPH_NONE;
}

bool same_counts(const struct graph *a, const struct graph *b)
{
    for (uint32_t i = 0; i < a->n_blocks; i++)
        if (a->blocks[i].count != b->blocks[i].count)
            return false;
    for (uint32_t i = 0; i < a->n_arcs; i++)
        if (a->arcs[i].count != b->arcs[i].count)
            return false;
    return true;
}
