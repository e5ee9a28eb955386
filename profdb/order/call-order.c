/* The algorithms break ties by index.  So the graph is first numbered by its keys, and every input
   order gives one result.  */
#include "profdb/order/call-order.h"

#include "profdb/base/compare.h"
#include "profdb/graph/graph.h"
#include "profdb/order/clusters.h"

#include <libiberty.h>
#include <stdlib.h>

const char *const order_algorithm_names[] = {"c3", "ph", "cdsort", NULL};

/* A stable counting sort, from FROM into TO.  */
static void sort_arcs(const struct call_graph *graph, bool by_caller, const struct call_arc *from,
                      struct call_arc *to)
{
    size_t *next = XCNEWVEC(size_t, (size_t)graph->n_nodes + 1);
    for (size_t a = 0; a < graph->n_arcs; a++)
        next[(by_caller ? from[a].caller : from[a].callee) + 1]++;
    for (uint32_t n = 0; n < graph->n_nodes; n++)
        next[n + 1] += next[n];
    for (size_t a = 0; a < graph->n_arcs; a++)
        to[next[by_caller ? from[a].caller : from[a].callee]++] = from[a];
    free(next);
}

void call_graph_tidy(struct call_graph *graph)
{
    struct call_arc *arcs = graph->arcs, *spare = XNEWVEC(struct call_arc, graph->n_arcs);
    sort_arcs(graph, false, arcs, spare);
    sort_arcs(graph, true, spare, arcs);
    free(spare);

    size_t kept = 0;
    for (size_t a = 0; a < graph->n_arcs; a++)
        if (kept && arcs[a].caller == arcs[kept - 1].caller &&
            arcs[a].callee == arcs[kept - 1].callee)
            arcs[kept - 1].count = count_add(arcs[kept - 1].count, arcs[a].count);
        else if (arcs[a].count && arcs[a].caller != arcs[a].callee)
            arcs[kept++] = arcs[a];
    graph->n_arcs = kept;
}

struct keyed {
    uint64_t key;
    uint32_t node;
};

static int by_key(const void *left, const void *right)
{
    const struct keyed *a = left, *b = right;
    return ORDER(a->key, b->key);
}

static struct call_graph renumber(const struct call_graph *graph, const struct keyed *sorted)
{
    struct call_graph copy = {graph->n_nodes, graph->n_arcs,
                              XNEWVEC(struct call_node, graph->n_nodes),
                              XNEWVEC(struct call_arc, graph->n_arcs)};
    uint32_t *number = XNEWVEC(uint32_t, graph->n_nodes);
    for (uint32_t n = 0; n < graph->n_nodes; n++) {
        copy.nodes[n] = graph->nodes[sorted[n].node];
        number[sorted[n].node] = n;
    }
    for (size_t a = 0; a < graph->n_arcs; a++) {
        const struct call_arc *arc = &graph->arcs[a];
        copy.arcs[a] = (struct call_arc){number[arc->caller], number[arc->callee], arc->count};
    }
    free(number);
    call_graph_tidy(&copy);
    return copy;
}

void order_functions(const struct call_graph *graph, enum order_algorithm algorithm,
                     uint32_t *order)
{
    static void (*const algorithms[])(struct clusters *) = {
        [ORDER_C3] = cluster_by_c3, [ORDER_PH] = cluster_by_ph, [ORDER_CDSORT] = cluster_by_cdsort};
    struct keyed *sorted = XNEWVEC(struct keyed, graph->n_nodes);
    for (uint32_t n = 0; n < graph->n_nodes; n++)
        sorted[n] = (struct keyed){graph->nodes[n].key, n};
    qsort(sorted, graph->n_nodes, sizeof *sorted, by_key);
    struct call_graph canonical = renumber(graph, sorted);

    struct clusters clusters;
    clusters_init(&clusters, &canonical);
    algorithms[algorithm](&clusters);
    clusters_finish(&clusters, order);
    for (uint32_t i = 0; i < graph->n_nodes; i++)
        order[i] = sorted[order[i]].node;
    free(canonical.nodes);
    free(canonical.arcs);
    free(sorted);
}
