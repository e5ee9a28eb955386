/* The three function-ordering algorithms, on small graphs worked by hand and on random ones.  */
#include "profdb/order/call-order.h"
#include "profdb/profile/regions.h"
#include "testsuite/unit/support/check.h"
#include "testsuite/unit/support/random-graph.h"

#include <libiberty.h>
#include <stdlib.h>
#include <string.h>

enum {
    A,
    B,
    C,
    D,
    E,
    F
};

/* The order, as a letter for each node, is WANTED.  The nodes' keys are their numbers.  */
static void check_order(struct check *check, enum order_algorithm algorithm,
                        struct call_node *nodes, struct call_arc *arcs, size_t n_arcs,
                        const char *wanted)
{
    struct call_graph graph = {(uint32_t)strlen(wanted), n_arcs, nodes, arcs};
    uint32_t order[F + 1];
    char got[F + 2] = "";
    for (uint32_t n = 0; n < graph.n_nodes; n++)
        nodes[n].key = n;
    order_functions(&graph, algorithm, order);
    for (uint32_t i = 0; i < graph.n_nodes; i++)
        got[i] = (char)('A' + order[i]);
    check_that(check, strcmp(got, wanted) == 0, "got %s, wanted %s", got, wanted);
}

/* By density B goes first, after A.  Then D follows C, its commonest caller; and C, with D, follows
   the cluster of A.  */
static void c3_puts_callees_after_callers(struct check *check)
{
    struct call_node nodes[] = {{0, 100, 100}, {0, 400, 100}, {0, 200, 100}, {0, 300, 100}};
    struct call_arc arcs[] = {{A, B, 100}, {A, C, 40}, {B, C, 30}, {C, D, 90}, {B, D, 20}};
    check_order(check, ORDER_C3, nodes, arcs, ARRAY_SIZE(arcs), "ABCD");
}

/* Each time, joining would give ACB; apart, they go by density.  */
static void c3_keeps_its_limits(struct check *check)
{
    struct call_arc arc = {A, C, 10};
    struct call_node thin[] = {{0, 1000, 10}, {0, 1, 10}, {0, 1, 1000}};
    check_order(check, ORDER_C3, thin, &arc, 1, "ABC");
    struct call_node huge[] = {{0, 3000000, 600000}, {0, 4, 1}, {0, 600000, 600000}};
    check_order(check, ORDER_C3, huge, &arc, 1, "ABC");
}

/* A-C and B-D join first.  A-B is the heaviest arc between the two pairs, so the first is reversed.
   The two arcs to E outweigh that of F only as a sum.  */
static void ph_brings_the_heaviest_ends_together(struct check *check)
{
    struct call_node nodes[F + 1];
    for (unsigned n = 0; n <= F; n++)
        nodes[n] = (struct call_node){0, 100, 100};
    struct call_arc arcs[] = {{A, C, 100}, {B, D, 90}, {A, B, 50}, {C, D, 10},
                              {D, E, 20},  {B, E, 15}, {D, F, 30}};
    check_order(check, ORDER_PH, nodes, arcs, ARRAY_SIZE(arcs), "CABDEF");
}

/* A callee is nearer to the middle of its caller if it follows.  Of A's two, the small one is worth
   more for each byte, and gets the nearer place.  */
static void cdsort_settles_small_functions_first(struct check *check)
{
    struct call_node nodes[] = {{0, 1000, 1000}, {0, 400, 400}, {0, 20, 20}};
    struct call_arc arcs[] = {{A, B, 100}, {A, C, 50}};
    check_order(check, ORDER_CDSORT, nodes, arcs, ARRAY_SIZE(arcs), "ACB");
}

/* One call in a million is not worth thinning A's cache entries with C.  */
static void cdsort_keeps_thin_code_apart(struct check *check)
{
    struct call_node nodes[] = {{0, 1000000, 1000}, {0, 500000, 1000}, {0, 10, 100000}};
    struct call_arc arc = {A, C, 1};
    check_order(check, ORDER_CDSORT, nodes, &arc, 1, "ABC");
    arc.count = 100000000;
    check_order(check, ORDER_CDSORT, nodes, &arc, 1, "BAC");
}

/* With many ties, hubs, recursion and repeated arcs.  */
static struct call_graph random_calls(struct rng *rng)
{
    uint32_t n_nodes = 1 + rng_below(rng, 300), n_arcs = rng_below(rng, 4 * n_nodes);
    struct call_graph graph = {n_nodes, n_arcs, XNEWVEC(struct call_node, n_nodes),
                               XNEWVEC(struct call_arc, n_arcs)};
    for (uint32_t n = 0; n < n_nodes; n++)
        graph.nodes[n] = (struct call_node){rng_next(rng), UINT64_C(100) * rng_below(rng, 5),
                                            16U << rng_below(rng, 6)};
    for (uint32_t a = 0; a < n_arcs; a++)
        graph.arcs[a] =
            (struct call_arc){rng_below(rng, n_nodes), rng_below(rng, 1 + rng_below(rng, n_nodes)),
                              rng_one_in(rng, 50) ? UINT64_MAX : rng_below(rng, 6)};
    return graph;
}

static struct call_graph shuffled(const struct call_graph *graph, struct rng *rng)
{
    struct call_graph copy = {graph->n_nodes, graph->n_arcs,
                              XNEWVEC(struct call_node, graph->n_nodes),
                              XCNEWVEC(struct call_arc, graph->n_arcs)};
    uint32_t *number = XCNEWVEC(uint32_t, graph->n_nodes);
    for (uint32_t n = 0; n < graph->n_nodes; n++) {
        uint32_t other = rng_below(rng, n + 1);
        number[n] = number[other];
        number[other] = n;
    }
    for (uint32_t n = 0; n < graph->n_nodes; n++)
        copy.nodes[number[n]] = graph->nodes[n];
    for (uint32_t a = 0; a < graph->n_arcs; a++) {
        const struct call_arc *arc = &graph->arcs[a];
        uint32_t other = rng_below(rng, a + 1);
        copy.arcs[a] = copy.arcs[other];
        copy.arcs[other] = (struct call_arc){number[arc->caller], number[arc->callee], arc->count};
    }
    free(number);
    return copy;
}

static void is_a_permutation_whatever_the_input_order(struct check *check)
{
    struct rng rng = {check->seed};
    struct call_graph graphs[2] = {random_calls(&rng)};
    graphs[1] = shuffled(&graphs[0], &rng);
    uint32_t n_nodes = graphs[0].n_nodes, *orders = XNEWVEC(uint32_t, 2 * (size_t)n_nodes);
    for (enum order_algorithm algorithm = 0; algorithm < N_ORDER_ALGORITHMS; algorithm++) {
        order_functions(&graphs[0], algorithm, orders);
        order_functions(&graphs[1], algorithm, orders + n_nodes);
        bool *seen = XCNEWVEC(bool, n_nodes);
        for (uint32_t i = 0; i < n_nodes && CHECK(check, !seen[orders[i]]); i++) {
            seen[orders[i]] = true;
            CHECK_EQUAL(check, graphs[1].nodes[orders[n_nodes + i]].key,
                        graphs[0].nodes[orders[i]].key);
        }
        free(seen);
    }
    free(orders);
    for (unsigned i = 0; i < 2; i++) {
        free(graphs[i].nodes);
        free(graphs[i].arcs);
    }
}

/* A and B are hot, and C is a light callee of A's.  */
static void large_programs_mix_their_regions(struct check *check)
{
    for (uint32_t size = 1000; size <= 1000000; size *= 1000) {
        struct call_node nodes[] = {{A, 900000, size / 3}, {B, 500000, size / 3}, {C, 100, 50}};
        struct call_arc arcs[] = {{A, C, 100}};
        const struct record early = {.name = "f"};
        struct calls calls = {{3, 1, nodes, arcs},
                              (const struct record *[]){&early, &early, &early},
                              (uint64_t[]){9, 9, 100},
                              (size_t[]){0, 1, 1, 1}};
        enum region *regions = regions_assign(&calls, &(struct profile){0});
        uint32_t order[3];
        regions_order(&calls, regions, ORDER_C3, order);
        CHECK_EQUAL(check, order[0], A);
        CHECK_EQUAL(check, order[1], size == 1000 ? B : C);
        free(regions);
    }
}

int main(void)
{
    struct check_suite suite = {0};
    check_run(&suite, "C3 puts callees after their commonest callers",
              c3_puts_callees_after_callers);
    check_run(&suite, "C3 keeps clusters dense and small", c3_keeps_its_limits);
    check_run(&suite, "Pettis and Hansen's method brings the heaviest ends together",
              ph_brings_the_heaviest_ends_together);
    check_run(&suite, "cdsort settles small functions first", cdsort_settles_small_functions_first);
    check_run(&suite, "cdsort keeps thin code apart", cdsort_keeps_thin_code_apart);
    check_run(&suite, "only a large program mixes its regions", large_programs_mix_their_regions);
    check_run_seeds(&suite, "an order is a permutation, the same for any input order",
                    is_a_permutation_whatever_the_input_order, 500);
    return check_exit_status(&suite);
}
