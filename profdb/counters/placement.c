/* Counter placement by maximum spanning tree (Knuth and Stevenson, "Optimal measurement points
   for program frequency counts", 1973; Ball and Larus, "Optimally profiling and tracing
   programs", 1994).

   Flow conservation fixes the links of any spanning tree of the network (network.h) from the
   others, and no smaller set of counters will do.  Kruskal's algorithm puts the links that would
   cost most to count on the tree.

   Departures: a block has one leak however many calls it holds, so calls do not split blocks;
   and the entry arc is always counted, which costs no extra counter and keeps entry counts exact
   when a frame is cut off.  Cost: O(links log links).  */
#include "profdb/counters/placement.h"

#include "profdb/graph/network.h"

#include <libiberty.h>
#include <partition.h>
#include <stdlib.h>

/* A counter in a transition block also pays for a jump back, so it costs about double.  */
static const uint64_t transition_cost_factor = 2;

/* The order in which links are offered to the tree.  */
enum urgency {
    UNCOUNTABLE_CODE, /* Real flow with no room for a counter.  */
    UNCOUNTABLE_LEAK,
    COUNTABLE,
    ALWAYS_COUNTED
};

struct candidate {
    enum urgency urgency;
    uint64_t cost;
    uint32_t link;
    bool is_arc;
};

struct counter_location plan_location(const struct graph *graph, const struct adjacency *adjacency,
                                      uint32_t link)
{
    if (link >= graph->n_arcs)
        return (struct counter_location){AT_BLOCK_START, link - graph->n_arcs};

    uint32_t from = graph->arcs[link].from, to = graph->arcs[link].to;
    if (from != GRAPH_ENTRY && adjacency->first_out[from + 1] - adjacency->first_out[from] == 1)
        return (struct counter_location){AT_BLOCK_END, from};
    if (to != GRAPH_EXIT && adjacency->first_in[to + 1] - adjacency->first_in[to] == 1 &&
        !(graph->blocks[to].flags & (BLOCK_OPEN_START | BLOCK_SEALED)))
        return (struct counter_location){AT_BLOCK_START, to};
    return (struct counter_location){AT_TRANSITION, link};
}

void open_dead_ends(struct graph *graph)
{
    struct adjacency adjacency;
    adjacency_init(&adjacency, graph);
    bool *can_leave = XCNEWVEC(bool, graph->n_blocks);
    uint32_t *stack = XNEWVEC(uint32_t, graph->n_blocks);
    for (uint32_t b = GRAPH_EXIT; b < graph->n_blocks; b++)
        if (b == GRAPH_EXIT || (graph->blocks[b].flags & BLOCK_OPEN_END))
            graph_mark_ancestors(graph, &adjacency, b, can_leave, stack);
    /* Backwards, as the last block of such a region is usually in its endless loop.  */
    for (uint32_t b = graph->n_blocks; b-- > GRAPH_FIRST_BLOCK;)
        if (!can_leave[b]) {
            graph->blocks[b].flags |= BLOCK_OPEN_END;
            graph_mark_ancestors(graph, &adjacency, b, can_leave, stack);
        }
    free(stack);
    free(can_leave);
    adjacency_free(&adjacency);
}

static struct candidate appraise(const struct graph *graph, const struct adjacency *adjacency,
                                 uint32_t number, struct link link)
{
    struct candidate candidate = {COUNTABLE, 0, number, link.kind == LINK_ARC};
    if (link.kind == LINK_LEAK) {
        candidate.urgency = UNCOUNTABLE_LEAK;
    } else if (link.kind == LINK_INNER) {
        candidate.cost = graph->blocks[link.index].count;
        if (graph->blocks[link.index].flags & BLOCK_SEALED)
            candidate.urgency = UNCOUNTABLE_CODE;
    } else if (number == 0) {
        candidate.urgency = ALWAYS_COUNTED;
    } else if (graph->arcs[number].flags & ARC_UNSPLITTABLE) {
        candidate.urgency = UNCOUNTABLE_CODE;
    } else if (plan_location(graph, adjacency, number).kind == AT_TRANSITION) {
        candidate.cost =
            count_multiply(count_add(graph->arcs[number].count, 1), transition_cost_factor);
    } else {
        candidate.cost = graph->arcs[number].count;
    }
    return candidate;
}

static int by_claim_to_tree(const void *left, const void *right)
{
    const struct candidate *a = left, *b = right;
    if (a->urgency != b->urgency)
        return a->urgency < b->urgency ? -1 : 1;
    if (a->cost != b->cost)
        return a->cost > b->cost ? -1 : 1;
    if (a->is_arc != b->is_arc)
        return a->is_arc ? 1 : -1;
    return a->link < b->link ? -1 : a->link > b->link;
}

void plan_counters(struct plan *plan, struct graph *graph)
{
    struct adjacency adjacency;
    adjacency_init(&adjacency, graph);
    open_dead_ends(graph);

    uint32_t n_links = network_links(graph), n_candidates = 0;
    struct candidate *candidates = XNEWVEC(struct candidate, n_links);
    for (uint32_t number = 0; number < n_links; number++) {
        struct link link = network_link(graph, number);
        if (link.kind != LINK_ABSENT)
            candidates[n_candidates++] = appraise(graph, &adjacency, number, link);
    }
    qsort(candidates, n_candidates, sizeof *candidates, by_claim_to_tree);

    /* An uncountable link that closes a cycle gets no counter; the solver infers it.  */
    bool *counted = XCNEWVEC(bool, n_links);
    partition trees = partition_new((int)network_nodes(graph));
    plan->n_counters = 0;
    for (uint32_t i = 0; i < n_candidates; i++) {
        struct link link = network_link(graph, candidates[i].link);
        int from = partition_find(trees, link.from), to = partition_find(trees, link.to);
        if (from != to && candidates[i].urgency != ALWAYS_COUNTED) {
            /* Only from the roots can it tell which tree is the smaller, and relabel that.  */
            partition_union(trees, from, to);
        } else if (candidates[i].urgency >= COUNTABLE) {
            counted[candidates[i].link] = true;
            plan->n_counters++;
        }
    }

    plan->links = XNEWVEC(uint32_t, plan->n_counters);
    for (uint32_t number = 0, n = 0; number < n_links; number++)
        if (counted[number])
            plan->links[n++] = number;

    partition_delete(trees);
    free(counted);
    free(candidates);
    adjacency_free(&adjacency);
}

void plan_free(struct plan *plan)
{
    free(plan->links);
    *plan = (struct plan){0};
}
