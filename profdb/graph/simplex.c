/* The network simplex method, with Cunningham's rule against cycling.

   Some cheapest flow has every pipe empty or full except those of a spanning tree.  Each node's
   "potential" is the cost of sending it a unit from the root through the tree, so two potentials
   tell at once whether a pipe outside the tree closes a cycle that saves money.  A "pivot" sends
   as much round such a cycle as fits, and swaps that pipe for one that has become empty or full.
   When no cycle saves money, the flow is the cheapest.

   The first tree joins each node to the root by a "crutch": a ruinously dear pipe that carries
   whatever the first guess leaves over.  Pivots soon drive the flow out of these.  A node is a
   "suspect" from when its potential changes until its pipes have been looked at again.

   A pivot costs the length of its cycle plus the size of the subtree that it moves, and there are
   in practice a few for each node, whatever the size of the numbers.  */
#include "profdb/graph/simplex.h"

#include <libiberty.h>
#include <stdlib.h>

#define NONE UINT32_MAX
#define CRUTCH_COST (INT64_C(1) << 60)
#define CRUTCH_CAPACITY ((simplex_amount)1 << 120)

enum {
    ROOT = 0,
    /* How many pipes compete for each pivot.  More would choose better, but cost more to look at
       than the better choice saves.  */
    CANDIDATES = 24
};

/* The tree pipe between a node and its parent.  Its flow is kept here while it is in the tree.  */
struct stem {
    simplex_amount room_up, room_down; /* How much more can go to the parent, and from it.  */
    uint32_t pipe;                     /* NONE for a crutch.  */
};

struct node {
    int64_t potential;
    uint32_t parent, depth;
    uint32_t limb; /* The child of the root that it lies under, or is.  */
    uint32_t first_child, next_sibling, previous_sibling;
    uint32_t next_suspect;
    uint32_t n_cleared; /* How many of its pipes are known not to save at this potential.  */
    bool is_suspect;
};

struct simplex {
    struct simplex_pipe *pipes;
    uint32_t n_pipes, next_candidate, stride;
    struct node *nodes;
    struct stem *stems;
    uint32_t *first_end, *pipe_of_end; /* The pipes that touch each node.  */
    uint32_t first_suspect, last_suspect;
};

/* Flow goes down the tree from APEX to TAIL, through the new pipe to HEAD, and up to APEX.  */
struct cycle {
    uint32_t tail, head, apex;
    simplex_amount room;
    uint32_t tightest; /* The node whose stem has least room, or NONE if the new pipe has.  */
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

static void suspect(struct simplex *simplex, uint32_t n)
{
    struct node *node = &simplex->nodes[n];

    node->n_cleared = 0;
    if (node->is_suspect)
        return;
    node->is_suspect = true;
    node->next_suspect = NONE;
    if (simplex->first_suspect == NONE)
        simplex->first_suspect = n;
    else
        simplex->nodes[simplex->last_suspect].next_suspect = n;
    simplex->last_suspect = n;
}

static void index_pipes(struct simplex *simplex, uint32_t n_nodes)
{
    uint32_t *first = simplex->first_end;

    for (uint32_t p = 0; p < simplex->n_pipes; p++) {
        first[simplex->pipes[p].from]++;
        first[simplex->pipes[p].to]++;
    }
    for (uint32_t n = 0; n < n_nodes; n++)
        first[n + 1] += first[n];
    for (uint32_t p = 0; p < simplex->n_pipes; p++) {
        simplex->pipe_of_end[--first[simplex->pipes[p].from]] = p;
        simplex->pipe_of_end[--first[simplex->pipes[p].to]] = p;
    }
}

static void plant_crutches(struct simplex *simplex, const simplex_amount *supply, uint32_t n_nodes)
{
    simplex_amount *surplus = XDUPVEC(simplex_amount, supply, n_nodes);

    for (uint32_t p = 0; p < simplex->n_pipes; p++) {
        surplus[simplex->pipes[p].from] -= simplex->pipes[p].flow;
        surplus[simplex->pipes[p].to] += simplex->pipes[p].flow;
    }
    simplex->nodes[ROOT] = (struct node){.parent = NONE, .first_child = NONE};
    suspect(simplex, ROOT);
    for (uint32_t n = ROOT + 1; n < n_nodes; n++) {
        bool upward = surplus[n] >= 0;
        simplex->nodes[n] = (struct node){.potential = upward ? -CRUTCH_COST : CRUTCH_COST,
                                          .depth = 1,
                                          .limb = n,
                                          .first_child = NONE};
        simplex->stems[n] = upward ? (struct stem){CRUTCH_CAPACITY, surplus[n], NONE}
                                   : (struct stem){-surplus[n], CRUTCH_CAPACITY, NONE};
        attach(simplex->nodes, n, ROOT);
        suspect(simplex, n);
    }
    free(surplus);
}

/* What each unit saves that fills an empty PIPE or drains a full one.  0 for a tree pipe.  */
static int64_t saving(const struct simplex *simplex, const struct simplex_pipe *pipe)
{
    int64_t cost =
        pipe->cost + simplex->nodes[pipe->from].potential - simplex->nodes[pipe->to].potential;
    return pipe->flow ? cost : -cost;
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

/* Taken in their own order, the pipes of a long function grow one deep tree, which every pivot
   then moves.  A stride near the golden section scatters them, so small trees grow and merge.  */
static uint32_t choose_stride(uint32_t n_pipes)
{
    uint32_t stride = (uint64_t)n_pipes * 618 / 1000;
    while (!are_coprime(stride, n_pipes))
        stride++;
    return stride;
}

/* The best of the next few pipes, going round them all in turn; NONE if none of them saves.  */
static uint32_t sample_pipes(struct simplex *simplex)
{
    uint32_t best = NONE, p = simplex->next_candidate;
    int64_t best_saving = 0;

    for (uint32_t seen = 0; seen < CANDIDATES && seen < simplex->n_pipes; seen++) {
        int64_t this_saving = saving(simplex, &simplex->pipes[p]);
        if (this_saving > best_saving) {
            best = p;
            best_saving = this_saving;
        }
        p += simplex->stride;
        if (p >= simplex->n_pipes)
            p -= simplex->n_pipes;
    }
    simplex->next_candidate = p;
    return best;
}

/* When few pipes save money, sampling rarely finds them, but they all touch a suspect.  Returns
   NONE if there are no more.  */
static uint32_t question_suspects(struct simplex *simplex)
{
    while (simplex->first_suspect != NONE) {
        struct node *node = &simplex->nodes[simplex->first_suspect];
        const uint32_t *ends = simplex->first_end + simplex->first_suspect;
        while (ends[0] + node->n_cleared < ends[1]) {
            uint32_t p = simplex->pipe_of_end[ends[0] + node->n_cleared++];
            if (saving(simplex, &simplex->pipes[p]) > 0)
                return p;
        }
        node->is_suspect = false;
        simplex->first_suspect = node->next_suspect;
    }
    return NONE;
}

static uint32_t choose_pipe(struct simplex *simplex)
{
    uint32_t p = sample_pipes(simplex);
    return p != NONE ? p : question_suspects(simplex);
}

/* Of the pipes with least room, the last that the flow meets after the apex is the tightest.
   That leaves every node with room to send to the root, and so no tree can ever recur.  */
static struct cycle trace_cycle(const struct simplex *simplex, uint32_t p)
{
    const struct simplex_pipe *pipe = &simplex->pipes[p];
    const struct node *nodes = simplex->nodes;
    struct cycle cycle = {.tail = pipe->flow ? pipe->to : pipe->from,
                          .head = pipe->flow ? pipe->from : pipe->to,
                          .room = pipe->capacity,
                          .tightest = NONE};
    uint32_t down = cycle.tail, up = cycle.head;

    /* Where counts balance, most pivots send nothing.  Only the way down can be shut, so they
       need not climb from the head, which may be as deep as the function is long.  */
    if (nodes[down].limb != nodes[up].limb)
        for (uint32_t n = down; n != ROOT; n = nodes[n].parent)
            if (simplex->stems[n].room_down == 0) {
                cycle.room = 0;
                cycle.tightest = n;
                return cycle;
            }
    while (down != up) {
        bool above_head = nodes[up].depth > nodes[down].depth;
        uint32_t n = above_head ? up : down;
        simplex_amount room = above_head ? simplex->stems[n].room_up : simplex->stems[n].room_down;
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
        simplex->stems[n].room_up -= amount;
        simplex->stems[n].room_down += amount;
    }
}

static void write_back(struct simplex *simplex, uint32_t n)
{
    const struct stem *stem = &simplex->stems[n];
    if (stem->pipe != NONE) {
        struct simplex_pipe *pipe = &simplex->pipes[stem->pipe];
        pipe->flow = pipe->from == n ? stem->room_down : stem->room_up;
    }
}

/* Cuts off the subtree under TOP, and hangs it from PARENT by its node N, with STEM.  The path
   from N to TOP turns upside down.  */
static void regraft(struct simplex *simplex, uint32_t top, uint32_t n, uint32_t parent,
                    struct stem stem)
{
    while (parent != top) {
        uint32_t old_parent = simplex->nodes[n].parent;
        struct stem old_stem = simplex->stems[n];
        detach(simplex->nodes, n);
        attach(simplex->nodes, n, parent);
        simplex->stems[n] = stem;
        stem = (struct stem){old_stem.room_down, old_stem.room_up, old_stem.pipe};
        parent = n;
        n = old_parent;
    }
}

/* Gives the subtree under TOP its new depths and limb, and adds CHANGE to its potentials.  */
static void relabel(struct simplex *simplex, uint32_t top, int64_t change)
{
    struct node *nodes = simplex->nodes;
    uint32_t limb = nodes[top].parent == ROOT ? top : nodes[nodes[top].parent].limb;

    for (uint32_t n = top;;) {
        suspect(simplex, n);
        nodes[n].potential += change;
        nodes[n].depth = nodes[nodes[n].parent].depth + 1;
        nodes[n].limb = limb;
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

static void pivot(struct simplex *simplex, uint32_t p)
{
    struct simplex_pipe *pipe = &simplex->pipes[p];
    struct cycle cycle = trace_cycle(simplex, p);
    simplex_amount sent = cycle.room, left = pipe->capacity - sent;
    int64_t saved = saving(simplex, pipe);

    if (sent > 0) {
        send_up(simplex, cycle.head, cycle.apex, sent);
        send_up(simplex, cycle.tail, cycle.apex, -sent);
    }
    if (cycle.tightest == NONE) {
        pipe->flow = pipe->capacity - pipe->flow;
        return;
    }
    write_back(simplex, cycle.tightest);
    if (cycle.tightest_above_head) {
        regraft(simplex, cycle.tightest, cycle.head, cycle.tail, (struct stem){sent, left, p});
        relabel(simplex, cycle.head, -saved);
    } else {
        regraft(simplex, cycle.tightest, cycle.tail, cycle.head, (struct stem){left, sent, p});
        relabel(simplex, cycle.tail, saved);
    }
}

void simplex_solve(struct simplex_pipe *pipes, uint32_t n_pipes, const simplex_amount *supply,
                   uint32_t n_nodes)
{
    struct simplex simplex = {.pipes = pipes,
                              .n_pipes = n_pipes,
                              .stride = choose_stride(n_pipes),
                              .nodes = XNEWVEC(struct node, n_nodes),
                              .stems = XNEWVEC(struct stem, n_nodes),
                              .first_end = XCNEWVEC(uint32_t, n_nodes + 1),
                              .pipe_of_end = XNEWVEC(uint32_t, 2 * (size_t)n_pipes),
                              .first_suspect = NONE};

    index_pipes(&simplex, n_nodes);
    plant_crutches(&simplex, supply, n_nodes);
    for (uint32_t p; (p = choose_pipe(&simplex)) != NONE;)
        pivot(&simplex, p);
    for (uint32_t n = ROOT + 1; n < n_nodes; n++)
        write_back(&simplex, n);

    free(simplex.pipe_of_end);
    free(simplex.first_end);
    free(simplex.stems);
    free(simplex.nodes);
}
