#include "profdb/graph/graph.h"

#include "profdb/base/hash.h"

#include <libiberty.h>
#include <stdlib.h>

void graph_init(struct graph *graph, uint32_t n_blocks, uint32_t n_arcs)
{
    graph->n_blocks = n_blocks;
    graph->n_arcs = n_arcs;
    graph->blocks = XCNEWVEC(struct block, n_blocks);
    graph->arcs = XCNEWVEC(struct arc, n_arcs);
}

void graph_copy(struct graph *copy, const struct graph *graph)
{
    *copy = *graph;
    copy->blocks = XDUPVEC(struct block, graph->blocks, graph->n_blocks);
    copy->arcs = XDUPVEC(struct arc, graph->arcs, graph->n_arcs);
}

void graph_clear_counts(struct graph *graph)
{
    for (uint32_t b = 0; b < graph->n_blocks; b++)
        graph->blocks[b].count = 0;
    for (uint32_t a = 0; a < graph->n_arcs; a++)
        graph->arcs[a].count = 0;
}

void graph_free(struct graph *graph)
{
    free(graph->blocks);
    free(graph->arcs);
    *graph = (struct graph){0};
}

bool graph_is_well_formed(const struct graph *graph)
{
    if (graph->n_blocks < GRAPH_FIRST_BLOCK || graph->n_arcs == 0)
        return false;
    for (uint32_t a = 0; a < graph->n_arcs; a++) {
        const struct arc *arc = &graph->arcs[a];
        if (arc->from >= graph->n_blocks || arc->to >= graph->n_blocks)
            return false;
        if ((arc->from == GRAPH_ENTRY) != (a == 0) || arc->from == GRAPH_EXIT ||
            arc->to == GRAPH_ENTRY)
            return false;
        if (a > 0 && arc->from < arc[-1].from)
            return false;
    }
    return true;
}

uint64_t graph_hash(const struct graph *graph)
{
    uint64_t hash = hash_word(graph->n_blocks, graph->n_arcs);
    for (uint32_t b = 0; b < graph->n_blocks; b++)
        hash = hash_word(hash, (uint64_t)graph->blocks[b].content << 32 | graph->blocks[b].test);
    for (uint32_t a = 0; a < graph->n_arcs; a++) {
        const struct arc *arc = &graph->arcs[a];
        hash = hash_word(hash_word(hash, (uint64_t)arc->from << 32 | arc->to), arc->label);
    }
    return hash;
}

uint64_t graph_weight(const struct graph *graph)
{
    uint64_t weight = 0;
    for (uint32_t b = GRAPH_FIRST_BLOCK; b < graph->n_blocks; b++)
        weight = count_add(weight, graph->blocks[b].count);
    return weight;
}

uint64_t graph_size(const struct graph *graph)
{
    uint64_t size = 0;
    for (uint32_t b = GRAPH_FIRST_BLOCK; b < graph->n_blocks; b++)
        size += graph->blocks[b].size;
    return size;
}

uint32_t graph_first_arc(const struct graph *graph, uint32_t block)
{
    uint32_t low = 0;
    for (uint32_t high = graph->n_arcs; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (graph->arcs[middle].from < block)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void adjacency_init(struct adjacency *adjacency, const struct graph *graph)
{
    uint32_t *first_out = XCNEWVEC(uint32_t, graph->n_blocks + 1);
    uint32_t *first_in = XCNEWVEC(uint32_t, graph->n_blocks + 1);
    uint32_t *in_arcs = XNEWVEC(uint32_t, graph->n_arcs);

    for (uint32_t a = 0; a < graph->n_arcs; a++) {
        first_out[graph->arcs[a].from + 1]++;
        first_in[graph->arcs[a].to]++;
    }
    for (uint32_t b = 0; b < graph->n_blocks; b++) {
        first_out[b + 1] += first_out[b];
        first_in[b + 1] += first_in[b];
    }
    /* Each first_in[B] now marks the end of B's arcs; filling backwards takes it to the start.  */
    for (uint32_t a = graph->n_arcs; a-- > 0;)
        in_arcs[--first_in[graph->arcs[a].to]] = a;

    *adjacency = (struct adjacency){first_out, first_in, in_arcs};
}

void adjacency_free(struct adjacency *adjacency)
{
    free(adjacency->first_out);
    free(adjacency->first_in);
    free(adjacency->in_arcs);
}

uint64_t graph_inflow(const struct graph *graph, const struct adjacency *adjacency, uint32_t block)
{
    uint64_t sum = 0;
    for (uint32_t i = adjacency->first_in[block]; i < adjacency->first_in[block + 1]; i++)
        sum = count_add(sum, graph->arcs[adjacency->in_arcs[i]].count);
    return sum;
}

uint64_t graph_outflow(const struct graph *graph, const struct adjacency *adjacency, uint32_t block)
{
    uint64_t sum = 0;
    for (uint32_t a = adjacency->first_out[block]; a < adjacency->first_out[block + 1]; a++)
        sum = count_add(sum, graph->arcs[a].count);
    return sum;
}

void graph_mark_ancestors(const struct graph *graph, const struct adjacency *adjacency,
                          uint32_t block, bool *marked, uint32_t *stack)
{
    uint32_t depth = 0;
    if (!marked[block])
        stack[depth++] = block;
    marked[block] = true;
    while (depth > 0) {
        uint32_t b = stack[--depth];
        for (uint32_t i = adjacency->first_in[b]; i < adjacency->first_in[b + 1]; i++) {
            uint32_t from = graph->arcs[adjacency->in_arcs[i]].from;
            if (!marked[from])
                stack[depth++] = from;
            marked[from] = true;
        }
    }
}
