/* How long each function-ordering algorithm takes on a random call graph.

     cc -O2 -I. testsuite/bench/ordering-time.c build/obj/libprofdb.a -liberty -lm
     ./a.out FUNCTIONS ARCS

   As in real programs, a few functions are called from everywhere, and counts and weights span many
   powers of two.  */
#include "profdb/order/call-order.h"
#include "profdb/base/hash.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static uint64_t below(uint64_t bound)
{
    static uint64_t n_drawn;
    return hash_word(0, n_drawn++) % bound;
}

static uint64_t of_any_magnitude(uint64_t bound)
{
    return below(1 + (bound >> below(20)));
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    struct call_graph graph = {(uint32_t)strtoul(argv[1], NULL, 10), strtoul(argv[2], NULL, 10)};
    if (graph.n_nodes == 0)
        return 2;
    graph.nodes = calloc(graph.n_nodes, sizeof *graph.nodes);
    graph.arcs = calloc(graph.n_arcs + 1, sizeof *graph.arcs);
    uint32_t *order = calloc(graph.n_nodes, sizeof *order);
    for (uint32_t n = 0; n < graph.n_nodes; n++)
        graph.nodes[n] =
            (struct call_node){below(UINT64_MAX), 1 + of_any_magnitude(100000000), 16U << below(8)};
    for (size_t a = 0; a < graph.n_arcs; a++) {
        uint64_t callee = a % 4 ? below(graph.n_nodes) : of_any_magnitude(graph.n_nodes - 1);
        graph.arcs[a] = (struct call_arc){(uint32_t)below(graph.n_nodes), (uint32_t)callee,
                                          1 + of_any_magnitude(10000000)};
    }
    for (enum order_algorithm algorithm = 0; algorithm < N_ORDER_ALGORITHMS; algorithm++) {
        clock_t start = clock();
        order_functions(&graph, algorithm, order);
        printf("%s %.0f ms\n", order_algorithm_names[algorithm],
               1e3 * (double)(clock() - start) / CLOCKS_PER_SEC);
    }
    free(order);
    free(graph.arcs);
    free(graph.nodes);
    return 0;
}
