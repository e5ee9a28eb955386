/* Random edits to a flow graph; declared in random-graph.h.  */
#include "testsuite/unit/support/random-graph.h"

#include <libiberty.h>
#include <stdlib.h>

static uint32_t add_block(struct graph *graph, struct rng *rng, uint32_t n_successors,
                          uint64_t count)
{
    graph->blocks = XRESIZEVEC(struct block, graph->blocks, graph->n_blocks + 1);
    graph->blocks[graph->n_blocks] = (struct block){.count = count};
    random_hashes(&graph->blocks[graph->n_blocks], rng, n_successors);
    return graph->n_blocks++;
}

static void add_arc(struct graph *graph, uint32_t from, uint32_t to, uint32_t label, uint64_t count)
{
    graph->arcs = XRESIZEVEC(struct arc, graph->arcs, graph->n_arcs + 1);
    graph->arcs[graph->n_arcs++] = (struct arc){count, from, to, label, 0};
}

static void sort_arcs(struct graph *graph)
{
    struct arc *unsorted = XDUPVEC(struct arc, graph->arcs, graph->n_arcs);
    uint32_t *next = XCNEWVEC(uint32_t, graph->n_blocks + 1);

    for (uint32_t a = 0; a < graph->n_arcs; a++)
        next[unsorted[a].from + 1]++;
    for (uint32_t b = 0; b < graph->n_blocks; b++)
        next[b + 1] += next[b];
    for (uint32_t a = 0; a < graph->n_arcs; a++)
        graph->arcs[next[unsorted[a].from]++] = unsorted[a];
    free(next);
    free(unsorted);
}

static void redirect_arcs(struct graph *graph, uint32_t block, uint32_t from, uint32_t to)
{
    for (struct arc *arc = graph->arcs; arc < graph->arcs + graph->n_arcs; arc++) {
        if (arc->from == block)
            arc->from = from;
        if (arc->to == block)
            arc->to = to;
    }
}

static void split_block(struct graph *graph, struct rng *rng, uint32_t head)
{
    uint32_t tail = add_block(graph, rng, 1, 0);
    graph->blocks[tail] = graph->blocks[head];
    graph->blocks[tail].content = rng_next(rng);
    graph->blocks[tail].calls = 0;
    graph->blocks[head].content = rng_next(rng);
    graph->blocks[head].test = graph->blocks[head].test_shape = 0;
    redirect_arcs(graph, head, tail, head);
    add_arc(graph, head, tail, ARC_ALWAYS, graph->blocks[head].count);
}

/* Removes arc A and its source, which has no other.  */
static void merge_or_delete(struct graph *graph, struct rng *rng, uint32_t a)
{
    uint32_t gone = graph->arcs[a].from, to = graph->arcs[a].to, last = --graph->n_blocks;

    if (to != GRAPH_EXIT && rng_one_in(rng, 2))
        graph->blocks[to].content = rng_next(rng);
    graph->arcs[a] = graph->arcs[--graph->n_arcs];
    redirect_arcs(graph, gone, gone, to);
    graph->blocks[gone] = graph->blocks[last];
    redirect_arcs(graph, last, gone, gone);
}

static void insert_block(struct graph *graph, struct rng *rng, uint32_t a)
{
    struct arc arc = graph->arcs[a];
    uint32_t added = add_block(graph, rng, 1, arc.count);

    if (rng_one_in(rng, 2))
        graph->blocks[added] = (struct block){.count = arc.count};
    graph->arcs[a].to = added;
    add_arc(graph, added, arc.to, ARC_ALWAYS, arc.count);
}

/* The new arm rejoins at once, or returns.  */
static void insert_branch(struct graph *graph, struct rng *rng, uint32_t a)
{
    struct arc arc = graph->arcs[a];
    uint32_t test = add_block(graph, rng, 2, arc.count), arm = add_block(graph, rng, 1, 0);

    graph->arcs[a].to = test;
    add_arc(graph, test, arc.to, ARC_IF_FALSE, arc.count);
    add_arc(graph, test, arm, ARC_IF_TRUE, 0);
    add_arc(graph, arm, rng_one_in(rng, 3) ? GRAPH_EXIT : arc.to, ARC_ALWAYS, 0);
}

static void add_case(struct graph *graph, struct rng *rng, struct arc sibling)
{
    uint32_t body = add_block(graph, rng, 1, 0);
    add_arc(graph, sibling.from, body, ARC_FIRST_CASE + rng_below(rng, 1u << 30), 0);
    add_arc(graph, body, sibling.to, ARC_ALWAYS, 0);
}

void random_edit(struct graph *graph, struct rng *rng, enum edit edit)
{
    uint32_t a = rng_below(rng, graph->n_arcs);
    struct arc arc = graph->arcs[a];
    bool is_case = arc.label >= ARC_FIRST_CASE;

    if (edit == EDIT_INSERT_BLOCK)
        insert_block(graph, rng, a);
    if (edit == EDIT_INSERT_BRANCH)
        insert_branch(graph, rng, a);
    if (edit == EDIT_SPLIT_BLOCK && a > 0)
        split_block(graph, rng, arc.from);
    if (edit == EDIT_MERGE_OR_DELETE_BLOCK && a > 0 && arc.label == ARC_ALWAYS &&
        arc.from != arc.to)
        merge_or_delete(graph, rng, a);
    if (edit == EDIT_INVERT_TEST && arc.label == ARC_IF_TRUE)
        for (struct arc *each = graph->arcs; each < graph->arcs + graph->n_arcs; each++)
            if (each->from == arc.from)
                each->label = each->label == ARC_IF_TRUE ? ARC_IF_FALSE : ARC_IF_TRUE;
    if (edit == EDIT_CHANGE_CONSTANT && graph->blocks[arc.from].test)
        graph->blocks[arc.from].test = rng_next(rng);
    if (edit == EDIT_ADD_CASE && is_case)
        add_case(graph, rng, arc);
    if (edit == EDIT_DROP_CASE && is_case)
        graph->arcs[a] = graph->arcs[--graph->n_arcs];
    sort_arcs(graph);
}

void random_renumber(struct graph *graph, struct rng *rng)
{
    struct block *before = XDUPVEC(struct block, graph->blocks, graph->n_blocks);
    uint32_t *number = XNEWVEC(uint32_t, graph->n_blocks);

    for (uint32_t b = 0; b < graph->n_blocks; b++) {
        uint32_t other = b < GRAPH_FIRST_BLOCK ? b : b - rng_below(rng, b - GRAPH_FIRST_BLOCK + 1);
        number[b] = other == b ? b : number[other];
        number[other] = b;
    }
    for (uint32_t b = 0; b < graph->n_blocks; b++)
        graph->blocks[number[b]] = before[b];
    for (uint32_t a = 0; a < graph->n_arcs; a++) {
        struct arc arc = graph->arcs[a];
        uint32_t other = rng_below(rng, a + 1);
        graph->arcs[a] = graph->arcs[other];
        graph->arcs[other] =
            (struct arc){arc.count, number[arc.from], number[arc.to], arc.label, arc.flags};
    }
    sort_arcs(graph);
    free(number);
    free(before);
}
