/* The network simplex method, with Cunningham's rule against cycling.

   Some cheapest flow has every edge empty or full except those of a spanning tree.  Each node's
   "potential" is the cost of sending it a unit from the root through the tree, so two potentials
   tell at once whether an edge outside the tree closes a cycle that saves money.  A "pivot" sends
   as much round such a cycle as fits, and swaps that edge for one that has become empty or full.
   When no cycle saves money, the flow is the cheapest.

   The first tree joins each node to the root by an artificial edge, ruinously dear, that carries
   whatever the first guess leaves over.  Pivots soon drive the flow out of these.  A node is queued
   for pricing from when its potential changes until its edges have been looked at again.

   A pivot costs the length of its cycle plus the size of the subtree that it moves, and there are
   in practice a few for each node, whatever the size of the numbers.  */
#include "profdb/infer/simplex.h"

#include <libiberty.h>
#include <stdlib.h>

#define NONE UINT32_MAX
#define ARTIFICIAL_COST (INT64_C(1) << 60)
#define ARTIFICIAL_CAPACITY ((simplex_amount)1 << 120)

enum {
    ROOT = 0,
    /* How many edges compete for each pivot.  More would choose better, but cost more to look at
       than the better choice saves.  */
    CANDIDATES = 24
};

/* The tree edge between a node and its parent.  Its flow is kept here while it is in the tree.  */
struct tree_edge {
    simplex_amount room_up, room_down; /* How much more can go to the parent, and from it.  */
    uint32_t edge;                     /* NONE if artificial.  */
};

struct node {
    int64_t potential;
    uint32_t parent, depth;
    uint32_t branch; /* The child of the root that it lies under, or is.  */
    uint32_t first_child, next_sibling, previous_sibling;
    uint32_t next_queued;
    uint32_t n_cleared; /* How many of its edges are known not to save at this potential.  */
    bool is_queued;
};

struct simplex {
    struct simplex_edge *edges;
    uint32_t n_edges, next_candidate, stride;
    struct node *nodes;
    struct tree_edge *tree_edges;
    uint32_t *first_end, *edge_of_end; /* The edges that touch each node.  */
    uint32_t first_queued, last_queued;
};

/* Flow goes down the tree from APEX to TAIL, through the new edge to HEAD, and up to APEX.  */
struct cycle {
    uint32_t tail, head, apex;
    simplex_amount room;
    uint32_t tightest; /* The node whose tree edge has least room, or NONE if the new edge has.  */
    bool tightest_above_head;
};

static void attach(struct node *nodes, uint32_t n, uint32_t parent)
{
    uint32_t next = nodes[parent].first_child;
    nodes[n].parent = parent;
    nodes[n].previous_sibling = NONE;
    nodes[n].next_sibling = next;
    if (next != NONE)
        nodes[next].previous_sibling = n;
    nodes[parent].first_child = n;
}

static void detach(struct node *nodes, uint32_t n)
{
    uint32_t previous = nodes[n].previous_sibling, next = nodes[n].next_sibling;
    if (previous != NONE)
        nodes[previous].next_sibling = next;
    else
        nodes[nodes[n].parent].first_child = next;
    if (next != NONE)
        nodes[next].previous_sibling = previous;
}

static void enqueue(struct simplex *simplex, uint32_t n)
{
    struct node *node = &simplex->nodes[n];

    node->n_cleared = 0;
    if (node->is_queued)
        return;
    node->is_queued = true;
    node->next_queued = NONE;
    if (simplex->first_queued == NONE)
        simplex->first_queued = n;
    else
        simplex->nodes[simplex->last_queued].next_queued = n;
    simplex->last_queued = n;
}

static void index_edges(struct simplex *simplex, uint32_t n_nodes)
{
    uint32_t *first = simplex->first_end;

    for (uint32_t e = 0; e < simplex->n_edges; e++) {
        first[simplex->edges[e].from]++;
        first[simplex->edges[e].to]++;
    }
    for (uint32_t n = 0; n < n_nodes; n++)
        first[n + 1] += first[n];
    for (uint32_t e = 0; e < simplex->n_edges; e++) {
        simplex->edge_of_end[--first[simplex->edges[e].from]] = e;
        simplex->edge_of_end[--first[simplex->edges[e].to]] = e;
    }
}

static void add_artificial_edges(struct simplex *simplex, const simplex_amount *supply,
                                 uint32_t n_nodes)
{
    simplex_amount *surplus = XDUPVEC(simplex_amount, supply, n_nodes);

    for (uint32_t e = 0; e < simplex->n_edges; e++) {
        surplus[simplex->edges[e].from] -= simplex->edges[e].flow;
        surplus[simplex->edges[e].to] += simplex->edges[e].flow;
    }
    simplex->nodes[ROOT] = (struct node){.parent = NONE, .first_child = NONE};
    enqueue(simplex, ROOT);
    for (uint32_t n = ROOT + 1; n < n_nodes; n++) {
        bool upward = surplus[n] >= 0;
        simplex->nodes[n] = (struct node){.potential = upward ? -ARTIFICIAL_COST : ARTIFICIAL_COST,
                                          .depth = 1,
                                          .branch = n,
                                          .first_child = NONE};
        simplex->tree_edges[n] = upward
                                     ? (struct tree_edge){ARTIFICIAL_CAPACITY, surplus[n], NONE}
                                     : (struct tree_edge){-surplus[n], ARTIFICIAL_CAPACITY, NONE};
        attach(simplex->nodes, n, ROOT);
        enqueue(simplex, n);
    }
    free(surplus);
}

/* What each unit saves that fills an empty EDGE or drains a full one.  0 for a tree edge.  */
static int64_t saving(const struct simplex *simplex, const struct simplex_edge *edge)
{
    int64_t cost =
        edge->cost + simplex->nodes[edge->from].potential - simplex->nodes[edge->to].potential;
    return edge->flow ? cost : -cost;
}

static bool are_coprime(uint32_t a, uint32_t b)
{
    while (b > 0) {
        uint32_t remainder = a % b;
        a = b;
        b = remainder;
    }
    return a == 1;
}

/* Taken in their own order, the edges of a long function grow one deep tree, which every pivot
   then moves.  A stride near the golden section scatters them, so small trees grow and merge.  */
static uint32_t choose_stride(uint32_t n_edges)
{
    uint32_t stride = (uint64_t)n_edges * 618 / 1000;
    while (!are_coprime(stride, n_edges))
        stride++;
    return stride;
}

/* The best of the next few edges, going round them all in turn; NONE if none of them saves.  */
static uint32_t price_candidates(struct simplex *simplex)
{
    uint32_t best = NONE, e = simplex->next_candidate;
    int64_t best_saving = 0;

    for (uint32_t seen = 0; seen < CANDIDATES && seen < simplex->n_edges; seen++) {
        int64_t this_saving = saving(simplex, &simplex->edges[e]);
        if (this_saving > best_saving) {
            best = e;
            best_saving = this_saving;
        }
        e += simplex->stride;
        if (e >= simplex->n_edges)
            e -= simplex->n_edges;
    }
    simplex->next_candidate = e;
    return best;
}

/* When few edges save money, the candidate list rarely finds them, but they all touch a queued
   node.  Returns NONE if there are no more.  */
static uint32_t price_queued(struct simplex *simplex)
{
    while (simplex->first_queued != NONE) {
        struct node *node = &simplex->nodes[simplex->first_queued];
        const uint32_t *ends = simplex->first_end + simplex->first_queued;
        while (ends[0] + node->n_cleared < ends[1]) {
            uint32_t e = simplex->edge_of_end[ends[0] + node->n_cleared++];
            if (saving(simplex, &simplex->edges[e]) > 0)
                return e;
        }
        node->is_queued = false;
        simplex->first_queued = node->next_queued;
    }
    return NONE;
}

static uint32_t choose_entering_edge(struct simplex *simplex)
{
    uint32_t e = price_candidates(simplex);
    return e != NONE ? e : price_queued(simplex);
}

/* Of the edges with least room, the last that the flow meets after the apex is the tightest.
   That leaves every node with room to send to the root, and so no tree can ever recur.  */
static struct cycle find_cycle(const struct simplex *simplex, uint32_t e)
{
    const struct simplex_edge *edge = &simplex->edges[e];
    const struct node *nodes = simplex->nodes;
    struct cycle cycle = {.tail = edge->flow ? edge->to : edge->from,
                          .head = edge->flow ? edge->from : edge->to,
                          .room = edge->capacity,
                          .tightest = NONE};
    uint32_t down = cycle.tail, up = cycle.head;

    /* Where counts balance, most pivots send nothing.  Only the way down can be shut, so they
       need not climb from the head, which may be as deep as the function is long.  */
    if (nodes[down].branch != nodes[up].branch)
        for (uint32_t n = down; n != ROOT; n = nodes[n].parent)
            if (simplex->tree_edges[n].room_down == 0) {
                cycle.room = 0;
                cycle.tightest = n;
                return cycle;
            }
    while (down != up) {
        bool above_head = nodes[up].depth > nodes[down].depth;
        uint32_t n = above_head ? up : down;
        simplex_amount room =
            above_head ? simplex->tree_edges[n].room_up : simplex->tree_edges[n].room_down;
        if (room < cycle.room || (room == cycle.room && above_head)) {
            cycle.room = room;
            cycle.tightest = n;
            cycle.tightest_above_head = above_head;
        }
        if (above_head)
            up = nodes[n].parent;
        else
            down = nodes[n].parent;
    }
    cycle.apex = up;
    return cycle;
}

static void send_up(struct simplex *simplex, uint32_t from, uint32_t apex, simplex_amount amount)
{
    for (uint32_t n = from; n != apex; n = simplex->nodes[n].parent) {
        simplex->tree_edges[n].room_up -= amount;
        simplex->tree_edges[n].room_down += amount;
    }
}

static void write_back(struct simplex *simplex, uint32_t n)
{
    const struct tree_edge *tree_edge = &simplex->tree_edges[n];
    if (tree_edge->edge != NONE) {
        struct simplex_edge *edge = &simplex->edges[tree_edge->edge];
        edge->flow = edge->from == n ? tree_edge->room_down : tree_edge->room_up;
    }
}

/* Cuts off the subtree under TOP, and hangs it from PARENT by its node N, with TREE_EDGE.  The path
   from N to TOP turns upside down.  */
static void regraft(struct simplex *simplex, uint32_t top, uint32_t n, uint32_t parent,
                    struct tree_edge tree_edge)
{
    while (parent != top) {
        uint32_t old_parent = simplex->nodes[n].parent;
        struct tree_edge old_edge = simplex->tree_edges[n];
        detach(simplex->nodes, n);
        attach(simplex->nodes, n, parent);
        simplex->tree_edges[n] = tree_edge;
        tree_edge = (struct tree_edge){old_edge.room_down, old_edge.room_up, old_edge.edge};
        parent = n;
        n = old_parent;
    }
}

/* Gives the subtree under TOP its new depths and branch, and adds CHANGE to its potentials.  */
static void relabel(struct simplex *simplex, uint32_t top, int64_t change)
{
    struct node *nodes = simplex->nodes;
    uint32_t branch = nodes[top].parent == ROOT ? top : nodes[nodes[top].parent].branch;

    for (uint32_t n = top;;) {
        enqueue(simplex, n);
        nodes[n].potential += change;
        nodes[n].depth = nodes[nodes[n].parent].depth + 1;
        nodes[n].branch = branch;
        if (nodes[n].first_child != NONE) {
            n = nodes[n].first_child;
            continue;
        }
        while (n != top && nodes[n].next_sibling == NONE)
            n = nodes[n].parent;
        if (n == top)
            return;
        n = nodes[n].next_sibling;
    }
}

static void pivot(struct simplex *simplex, uint32_t e)
{
    struct simplex_edge *edge = &simplex->edges[e];
    struct cycle cycle = find_cycle(simplex, e);
    simplex_amount sent = cycle.room, left = edge->capacity - sent;
    int64_t saved = saving(simplex, edge);

    if (sent > 0) {
        send_up(simplex, cycle.head, cycle.apex, sent);
        send_up(simplex, cycle.tail, cycle.apex, -sent);
    }
    if (cycle.tightest == NONE) {
        edge->flow = edge->capacity - edge->flow;
        return;
    }
    write_back(simplex, cycle.tightest);
    if (cycle.tightest_above_head) {
        regraft(simplex, cycle.tightest, cycle.head, cycle.tail, (struct tree_edge){sent, left, e});
        relabel(simplex, cycle.head, -saved);
    } else {
        regraft(simplex, cycle.tightest, cycle.tail, cycle.head, (struct tree_edge){left, sent, e});
        relabel(simplex, cycle.tail, saved);
    }
}

void simplex_solve(struct simplex_edge *edges, uint32_t n_edges, const simplex_amount *supply,
                   uint32_t n_nodes)
{
    struct simplex simplex = {.edges = edges,
                              .n_edges = n_edges,
                              .stride = choose_stride(n_edges),
                              .nodes = XNEWVEC(struct node, n_nodes),
                              .tree_edges = XNEWVEC(struct tree_edge, n_nodes),
                              .first_end = XCNEWVEC(uint32_t, n_nodes + 1),
                              .edge_of_end = XNEWVEC(uint32_t, 2 * (size_t)n_edges),
                              .first_queued = NONE};

    index_edges(&simplex, n_nodes);
    add_artificial_edges(&simplex, supply, n_nodes);
    for (uint32_t e; (e = choose_entering_edge(&simplex)) != NONE;)
        pivot(&simplex, e);
    for (uint32_t n = ROOT + 1; n < n_nodes; n++)
        write_back(&simplex, n);

    free(simplex.edge_of_end);
    free(simplex.first_end);
    free(simplex.tree_edges);
    free(simplex.nodes);
}
