/* Loop nesting by Tarjan's method of collapsing loops from the inside out.

   A depth-first search finds the headers.  A header's loop is those of its descendants that lead
   back to it.  Once found, a loop is collapsed into its header, so that outer loops cross it in
   one step.  An irreducible loop is headed by whichever entry the search met first; a block that
   leads back only through another entry of an inner loop is left out of the outer one.

   The cost is near-linear, plus a step for each loop that an arc enters or leaves.  */
#include "profdb/graph/loops.h"

#include <libiberty.h>
#include <stdlib.h>

struct vertex {
    uint32_t next_arc;       /* The search's place among the block's arcs.  */
    uint32_t preorder;       /* GRAPH_NONE until the search arrives.  */
    uint32_t collapsed_into; /* Towards the outermost header so far; at first the block itself.  */
    uint32_t outer;          /* The innermost loop around it, other than its own.  */
    /* Blocks are given positions such that a header's loop is the SIZE from its own.  */
    uint32_t position, size, next_position;
};

struct finder {
    const struct graph *graph;
    const struct adjacency *adjacency;
    struct loop_nest *nest;
    struct vertex *vertices;
    uint32_t *stack;
    uint32_t n_started, n_unfinished;
};

static void search_from(struct finder *finder, uint32_t root)
{
    uint32_t depth = 0;

    finder->vertices[root].preorder = finder->n_started++;
    finder->stack[depth++] = root;
    while (depth > 0) {
        uint32_t b = finder->stack[depth - 1];
        if (finder->vertices[b].next_arc == finder->adjacency->first_out[b + 1]) {
            finder->nest->rank[b] = --finder->n_unfinished;
            finder->nest->order[finder->n_unfinished] = b;
            depth--;
            continue;
        }
        uint32_t to = finder->graph->arcs[finder->vertices[b].next_arc++].to;
        if (finder->vertices[to].preorder == GRAPH_NONE) {
            finder->vertices[to].preorder = finder->n_started++;
            finder->stack[depth++] = to;
        }
    }
}

static bool descends_from(const struct finder *finder, uint32_t b, uint32_t ancestor)
{
    return finder->vertices[b].preorder >= finder->vertices[ancestor].preorder &&
           finder->nest->rank[b] >= finder->nest->rank[ancestor];
}

static uint32_t outermost_so_far(struct vertex *vertices, uint32_t b)
{
    while (vertices[b].collapsed_into != b) {
        vertices[b].collapsed_into = vertices[vertices[b].collapsed_into].collapsed_into;
        b = vertices[b].collapsed_into;
    }
    return b;
}

/* Collapses the loop of HEADER, if it has one.  */
static void collapse(struct finder *finder, uint32_t header)
{
    const struct adjacency *adjacency = finder->adjacency;
    struct vertex *vertices = finder->vertices;
    uint32_t depth = 0;

    finder->stack[depth++] = header;
    while (depth > 0) {
        uint32_t b = finder->stack[--depth];
        for (uint32_t i = adjacency->first_in[b]; i < adjacency->first_in[b + 1]; i++) {
            uint32_t from = finder->graph->arcs[adjacency->in_arcs[i]].from;
            if (!descends_from(finder, from, header))
                continue;
            finder->nest->is_header[header] = true;
            uint32_t member = outermost_so_far(vertices, from);
            if (member != header) {
                vertices[member].collapsed_into = vertices[member].outer = header;
                vertices[header].size += vertices[member].size;
                finder->stack[depth++] = member;
            }
        }
    }
}

static void assign_positions(struct finder *finder)
{
    uint32_t next_outside = 0;

    for (uint32_t i = 0; i < finder->graph->n_blocks; i++) {
        struct vertex *vertex = &finder->vertices[finder->nest->order[i]];
        uint32_t *next = vertex->outer == GRAPH_NONE
                             ? &next_outside
                             : &finder->vertices[vertex->outer].next_position;
        vertex->position = *next;
        vertex->next_position = *next + 1;
        *next += vertex->size;
    }
}

/* The outermost loop that holds block INSIDE but not OUTSIDE, or GRAPH_NONE.  */
static uint32_t loop_between(const struct finder *finder, uint32_t inside, uint32_t outside)
{
    const struct vertex *vertices = finder->vertices;
    uint32_t found = GRAPH_NONE;
    uint32_t loop = finder->nest->is_header[inside] ? inside : vertices[inside].outer;

    while (loop != GRAPH_NONE &&
           vertices[outside].position - vertices[loop].position >= vertices[loop].size) {
        found = loop;
        loop = vertices[loop].outer;
    }
    return found;
}

void loop_nest_init(struct loop_nest *nest, const struct graph *graph,
                    const struct adjacency *adjacency)
{
    uint32_t n_blocks = graph->n_blocks;
    struct finder finder = {.graph = graph,
                            .adjacency = adjacency,
                            .nest = nest,
                            .vertices = XNEWVEC(struct vertex, n_blocks),
                            .stack = XNEWVEC(uint32_t, n_blocks),
                            .n_unfinished = n_blocks};
    *nest = (struct loop_nest){.order = XNEWVEC(uint32_t, n_blocks),
                               .rank = XNEWVEC(uint32_t, n_blocks),
                               .is_header = XCNEWVEC(bool, n_blocks),
                               .entered = XNEWVEC(uint32_t, graph->n_arcs),
                               .left = XNEWVEC(uint32_t, graph->n_arcs)};

    for (uint32_t b = 0; b < n_blocks; b++)
        finder.vertices[b] = (struct vertex){.next_arc = adjacency->first_out[b],
                                             .preorder = GRAPH_NONE,
                                             .collapsed_into = b,
                                             .outer = GRAPH_NONE,
                                             .size = 1};
    /* No arc need lead to a setjmp receiver, so the entry is not the only root.  */
    for (uint32_t b = 0; b < n_blocks; b++)
        if (finder.vertices[b].preorder == GRAPH_NONE)
            search_from(&finder, b);
    for (uint32_t i = n_blocks; i-- > 0;)
        collapse(&finder, nest->order[i]);
    assign_positions(&finder);
    for (uint32_t a = 0; a < graph->n_arcs; a++) {
        nest->entered[a] = loop_between(&finder, graph->arcs[a].to, graph->arcs[a].from);
        nest->left[a] = loop_between(&finder, graph->arcs[a].from, graph->arcs[a].to);
    }

    free(finder.vertices);
    free(finder.stack);
}

void loop_nest_free(struct loop_nest *nest)
{
    free(nest->order);
    free(nest->rank);
    free(nest->is_header);
    free(nest->entered);
    free(nest->left);
}
