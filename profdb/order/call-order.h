/* Function ordering: placing functions so that those which call each other share pages.  */
#ifndef ARCPROF_ORDER_CALL_ORDER_H
#define ARCPROF_ORDER_CALL_ORDER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct call_node {
    uint64_t key;    /* Different for each.  It breaks ties.  */
    uint64_t weight; /* How much it runs.  */
    uint32_t size;   /* Bytes; at least 1.  */
};

struct call_arc {
    uint32_t caller, callee;
    uint64_t count;
};

struct call_graph {
    uint32_t n_nodes;
    size_t n_arcs;
    struct call_node *nodes;
    struct call_arc *arcs;
};

enum order_algorithm {
    ORDER_C3,
    ORDER_PH,
    ORDER_CDSORT,
    N_ORDER_ALGORITHMS
};

/* By enum order_algorithm, and then a null.  */
extern const char *const order_algorithm_names[];

#define DEFAULT_ORDER_ALGORITHM ORDER_C3

/* Sorts the arcs, sums those that join the same two nodes, and drops recursion and zeros.  */
void call_graph_tidy(struct call_graph *graph);

/* Lists every node in ORDER.  The result does not depend on the order of the nodes or arcs.  */
void order_functions(const struct call_graph *graph, enum order_algorithm algorithm,
                     uint32_t *order);

#endif
