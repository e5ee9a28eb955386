/* The hot and the lukewarm functions are each clustered among themselves, so that no thin code is
   drawn between the hot.  That stops paying once the hot code alone is more than the TLB can map.
   Such a program runs in phases, and each phase needs half the pages if all of its code is
   together.

   Start-up code runs once, so all that matters is to page it in from front to back.  The profile
   has no clock, but a walk of the call graph from main, in the order of the code, meets functions
   much as the program does.  */
#include "profdb/profile/regions.h"

#include "profdb/graph/graph.h"
#include "profdb/profile/record.h"

#include <libiberty.h>
#include <stdlib.h>
#include <string.h>

const char *const region_names[] = {"hot", "lukewarm", "start-up", "rare", "hot"};

/* Bytes: 128 pages, the first-level instruction TLB of a large x86 processor.  */
static const uint64_t tlb_reach = 128 << 12;

enum region *regions_assign(const struct calls *calls, const struct profile *profile)
{
    uint32_t n_nodes = calls->graph.n_nodes;
    uint64_t *weights = XNEWVEC(uint64_t, n_nodes);
    for (uint32_t n = 0; n < n_nodes; n++)
        weights[n] = calls->graph.nodes[n].weight;
    struct summary summary = {.hot_weight = lightest_hot_weight(weights, n_nodes)};
    free(weights);

    const struct training *training = &profile->training;
    uint64_t starts = n_nodes && record_is_late(calls->records[0])
                          ? training->refining_runs
                          : count_add(training->runs, training->library_loads);
    enum region *regions = XNEWVEC(enum region, n_nodes);
    for (uint32_t n = 0; n < n_nodes; n++)
        regions[n] = summary_is_hot(&summary, calls->graph.nodes[n].weight) ? REGION_HOT
                     : calls->entries[n] && calls->entries[n] <= starts     ? REGION_START_UP
                                                                            : REGION_LUKEWARM;

    uint64_t hot_bytes = 0;
    for (uint32_t n = 0; n < n_nodes; n++)
        hot_bytes += regions[n] == REGION_HOT ? calls->graph.nodes[n].size : 0;
    for (uint32_t n = 0; hot_bytes > tlb_reach && n < n_nodes; n++)
        regions[n] = regions[n] == REGION_START_UP ? REGION_START_UP : REGION_MIXED;
    return regions;
}

/* Returns the number of nodes listed.  */
static uint32_t cluster_region(const struct call_graph *whole, const enum region *regions,
                               enum region region, enum order_algorithm algorithm, uint32_t *order)
{
    struct call_graph part = {0, 0, XNEWVEC(struct call_node, whole->n_nodes),
                              XNEWVEC(struct call_arc, whole->n_arcs)};
    uint32_t *number = XNEWVEC(uint32_t, whole->n_nodes), *node = XNEWVEC(uint32_t, whole->n_nodes);
    for (uint32_t n = 0; n < whole->n_nodes; n++)
        if (regions[n] == region) {
            number[n] = part.n_nodes;
            node[part.n_nodes] = n;
            part.nodes[part.n_nodes++] = whole->nodes[n];
        }
    for (const struct call_arc *arc = whole->arcs; arc < whole->arcs + whole->n_arcs; arc++)
        if (regions[arc->caller] == region && regions[arc->callee] == region)
            part.arcs[part.n_arcs++] =
                (struct call_arc){number[arc->caller], number[arc->callee], arc->count};
    /* A miss comes of entering a page, however long control then stays.  */
    for (uint32_t n = 0; region == REGION_MIXED && n < part.n_nodes; n++)
        part.nodes[n].weight = 1;
    for (const struct call_arc *arc = part.arcs;
         region == REGION_MIXED && arc < part.arcs + part.n_arcs; arc++)
        if (arc->caller != arc->callee)
            part.nodes[arc->callee].weight = count_add(part.nodes[arc->callee].weight, arc->count);
    order_functions(&part, algorithm, order);
    for (uint32_t i = 0; i < part.n_nodes; i++)
        order[i] = node[order[i]];
    free(node);
    free(number);
    free(part.arcs);
    free(part.nodes);
    return part.n_nodes;
}

struct walk {
    const struct calls *calls;
    const enum region *regions;
    size_t *next_arc; /* For each node; SIZE_MAX until it is met.  */
    uint32_t *stack, depth, *listed;
};

static void meet(struct walk *walk, uint32_t node)
{
    if (walk->next_arc[node] != SIZE_MAX)
        return;
    walk->next_arc[node] = walk->calls->first_arc[node];
    walk->stack[walk->depth++] = node;
    if (walk->regions[node] == REGION_START_UP)
        *walk->listed++ = node;
}

static void walk_from(struct walk *walk, uint32_t root)
{
    for (meet(walk, root); walk->depth > 0;) {
        uint32_t node = walk->stack[walk->depth - 1];
        if (walk->next_arc[node] == walk->calls->first_arc[node + 1])
            walk->depth--;
        else
            meet(walk, walk->calls->graph.arcs[walk->next_arc[node]++].callee);
    }
}

static void list_by_first_call(const struct calls *calls, const enum region *regions,
                               uint32_t *order)
{
    uint32_t n_nodes = calls->graph.n_nodes;
    struct walk walk = {calls, regions, XNEWVEC(size_t, n_nodes), XNEWVEC(uint32_t, n_nodes),
                        0,     order};
    for (uint32_t n = 0; n < n_nodes; n++)
        walk.next_arc[n] = SIZE_MAX;
    /* Static constructors run before main; and the last prefix takes whatever is left.  */
    static const char *const roots[] = {"_GLOBAL__sub_I_", "main", ""};
    for (unsigned i = 0; i < ARRAY_SIZE(roots); i++)
        for (uint32_t n = 0; n < n_nodes; n++) {
            size_t length = strlen(roots[i]) + (strcmp(roots[i], "main") == 0);
            if (strncmp(calls->records[n]->name, roots[i], length) == 0)
                walk_from(&walk, n);
        }
    free(walk.stack);
    free(walk.next_arc);
}

void regions_order(const struct calls *calls, const enum region *regions,
                   enum order_algorithm algorithm, uint32_t *order)
{
    order += cluster_region(&calls->graph, regions, REGION_MIXED, algorithm, order);
    order += cluster_region(&calls->graph, regions, REGION_HOT, algorithm, order);
    order += cluster_region(&calls->graph, regions, REGION_LUKEWARM, algorithm, order);
    list_by_first_call(calls, regions, order);
}

struct ranking *regions_rank(const struct calls *calls, const struct profile *profile)
{
    uint32_t n_nodes = calls->graph.n_nodes, *order = XNEWVEC(uint32_t, n_nodes);
    struct ranking *rankings = XNEWVEC(struct ranking, n_nodes);
    enum region *regions = regions_assign(calls, profile);
    for (enum order_algorithm algorithm = 0; algorithm < N_ORDER_ALGORITHMS; algorithm++) {
        regions_order(calls, regions, algorithm, order);
        for (uint32_t i = 0; i < n_nodes; i++) {
            rankings[order[i]].region = regions[order[i]];
            rankings[order[i]].ranks[algorithm] = i < GREATEST_RANK ? i : GREATEST_RANK;
        }
    }
    free(regions);
    free(order);
    return rankings;
}

uint64_t ranking_pack(struct ranking ranking)
{
    uint64_t word = ranking.region;
    for (unsigned i = N_ORDER_ALGORITHMS; i-- > 0;)
        word = word << RANK_BITS | ranking.ranks[i];
    return word;
}

struct ranking ranking_unpack(uint64_t word)
{
    struct ranking ranking;
    for (unsigned i = 0; i < N_ORDER_ALGORITHMS; i++, word >>= RANK_BITS)
        ranking.ranks[i] = word & GREATEST_RANK;
    ranking.region = word <= REGION_MIXED ? (enum region)word : REGION_RARE;
    return ranking;
}
