/* Minimum-cost circulation by successive shortest paths.

   Every edge starts at its target, which costs nothing but leaves some nodes with a "surplus"
   and others with a shortage.  A "move" changes one edge's flow: it raises it when travelling
   along the edge, and lowers it when travelling against.  Each search finds the cheapest chain of
   moves from one unbalanced node to a node that wants the opposite, and sends as much as fits.  A
   move towards the target earns money back, so node "potentials" keep every cost non-negative
   for Dijkstra's algorithm.

   Two things keep searches short.  They stop as soon as the source is satisfied, and only the
   nodes that they settled need new potentials.  And the ground, which may touch every node, takes
   or gives any amount, so no search passes through it; it balances when all the others do.

   The cheapest flow may hold cycles that nothing feeds.  Requiring one unit on a path to each
   and balancing again joins them up, cheaply though not optimally.

   A search costs O(E log E) at worst, and there are in practice a few for each unbalanced node,
   whatever the size of the numbers.  */
#include "profdb/graph/circulation.h"

#include "profdb/graph/search-queue.h"

#include <libiberty.h>
#include <stdbool.h>
#include <stdlib.h>

/* A node's surplus is a signed sum of 64-bit flows.  */
__extension__ typedef __int128 surplus_t;

#define UNREACHED INT64_MAX

struct node {
    surplus_t surplus;
    int64_t potential;
    int64_t distance; /* In the current search.  */
    uint32_t via;     /* The link by which that search came.  */
};

/* One end of an edge, as seen from the node there.  */
struct link {
    uint32_t edge, here, there;
    bool outgoing;
};

struct network {
    struct circulation_edge *edges;
    uint32_t n_edges, n_nodes;
    bool *required; /* For each edge: its flow may not fall below 1.  */
    struct node *nodes;
    struct link *links; /* Sorted by node.  */
    uint32_t *first_link;
    struct search_queue queue;
    uint32_t *reached, n_reached; /* The nodes that have a distance.  */
};

/* How far a flow can go in one direction before its cost for each unit changes.  */
struct move {
    uint64_t room;
    int64_t cost;
};

static void link_nodes(struct network *network)
{
    uint32_t *first = network->first_link;

    for (uint32_t e = 0; e < network->n_edges; e++) {
        first[network->edges[e].from]++;
        first[network->edges[e].to]++;
    }
    for (uint32_t n = 0; n < network->n_nodes; n++)
        first[n + 1] += first[n];
    for (uint32_t e = network->n_edges; e-- > 0;) {
        uint32_t from = network->edges[e].from, to = network->edges[e].to;
        network->links[--first[from]] = (struct link){e, from, to, true};
        network->links[--first[to]] = (struct link){e, to, from, false};
    }
}

static void network_init(struct network *network, struct circulation_edge *edges, uint32_t n_edges,
                         uint32_t n_nodes)
{
    *network = (struct network){
        .edges = edges,
        .n_edges = n_edges,
        .n_nodes = n_nodes,
        .required = XCNEWVEC(bool, n_edges),
        .nodes = XCNEWVEC(struct node, n_nodes),
        .links = XNEWVEC(struct link, 2 * (size_t)n_edges),
        .first_link = XCNEWVEC(uint32_t, n_nodes + 1),
        .reached = XNEWVEC(uint32_t, n_nodes),
    };
    /* A search queues its source, and then at most one node for each link.  */
    search_queue_init(&network->queue, 2 * (size_t)n_edges + 1);
    link_nodes(network);
    for (uint32_t n = 0; n < n_nodes; n++)
        network->nodes[n].distance = UNREACHED;
    for (uint32_t e = 0; e < n_edges; e++)
        edges[e].flow = 0;
}

static void network_free(struct network *network)
{
    search_queue_free(&network->queue);
    free(network->required);
    free(network->nodes);
    free(network->links);
    free(network->first_link);
    free(network->reached);
}

static void change_flow(struct network *network, uint32_t e, surplus_t change)
{
    struct circulation_edge *edge = &network->edges[e];
    edge->flow += change;
    network->nodes[edge->from].surplus -= change;
    network->nodes[edge->to].surplus += change;
}

static struct move next_move(const struct network *network, uint32_t e, bool raise)
{
    const struct circulation_edge *edge = &network->edges[e];
    if (raise)
        return edge->flow < edge->target
                   ? (struct move){edge->target - edge->flow, -edge->lower_cost}
                   : (struct move){UINT64_MAX - edge->flow, edge->raise_cost};

    uint64_t least = network->required[e];
    if (edge->flow <= edge->target)
        return (struct move){edge->flow - least, edge->lower_cost};
    return (struct move){edge->flow - (edge->target ? edge->target : least), -edge->raise_cost};
}

static void reach(struct network *network, uint32_t n, int64_t distance, uint32_t via)
{
    struct node *node = &network->nodes[n];
    if (distance >= node->distance)
        return;
    if (node->distance == UNREACHED)
        network->reached[network->n_reached++] = n;
    node->distance = distance;
    node->via = via;
    search_queue_push(&network->queue, n, distance);
}

/* Takes the nearest node that the search has not settled.  Returns false if there is none.  */
static bool settle_next(struct network *network, uint32_t *n)
{
    struct search_entry entry;
    while (search_queue_pop(&network->queue, &entry))
        if (entry.distance == network->nodes[entry.node].distance) {
            *n = entry.node;
            return true;
        }
    return false;
}

static void end_search(struct network *network)
{
    while (network->n_reached > 0)
        network->nodes[network->reached[--network->n_reached]].distance = UNREACHED;
    search_queue_clear(&network->queue);
}

/* In what follows, SIGN is 1 when the search carries a surplus away from its source, and -1 when
   it fetches flow for a shortage, which reverses every move.  */
static bool raises(const struct link *link, int sign)
{
    return link->outgoing == (sign > 0);
}

static void reach_neighbours(struct network *network, uint32_t n, int sign)
{
    const struct node *node = &network->nodes[n];
    for (uint32_t l = network->first_link[n]; l < network->first_link[n + 1]; l++) {
        const struct link *link = &network->links[l];
        struct move move = next_move(network, link->edge, raises(link, sign));
        if (move.room == 0)
            continue;
        int64_t slope = node->potential - network->nodes[link->there].potential;
        reach(network, link->there, node->distance + move.cost + sign * slope, l);
    }
}

/* Sends what it can along the search's path from SOURCE to SINK.  Returns whether the search may
   go on: SOURCE has more, and no move on the path has changed its cost.  */
static bool send(struct network *network, uint32_t source, uint32_t sink, int sign)
{
    const struct node *nodes = network->nodes;
    surplus_t limit = sign * nodes[source].surplus;

    for (uint32_t n = sink; n != source; n = network->links[nodes[n].via].here) {
        const struct link *link = &network->links[nodes[n].via];
        uint64_t room = next_move(network, link->edge, raises(link, sign)).room;
        if (room < limit)
            limit = room;
    }
    surplus_t wanted = sink == CIRCULATION_GROUND ? limit : -sign * nodes[sink].surplus;
    surplus_t amount = wanted < limit ? wanted : limit;
    for (uint32_t n = sink; n != source; n = network->links[nodes[n].via].here) {
        const struct link *link = &network->links[nodes[n].via];
        change_flow(network, link->edge, raises(link, sign) ? amount : -amount);
    }
    return amount < limit;
}

static void search_from(struct network *network, uint32_t source, int sign)
{
    uint32_t n = source;

    reach(network, source, 0, 0);
    while (settle_next(network, &n)) {
        bool is_sink = n == CIRCULATION_GROUND || sign * network->nodes[n].surplus < 0;
        if (is_sink && !send(network, source, n, sign))
            break;
        reach_neighbours(network, n, sign);
    }

    /* This makes the moves on every path that was used cost nothing, so that undoing them later
       does not cost less than nothing.  */
    int64_t radius = network->nodes[n].distance;
    for (uint32_t i = 0; i < network->n_reached; i++) {
        struct node *node = &network->nodes[network->reached[i]];
        if (node->distance < radius)
            node->potential -= sign * (radius - node->distance);
    }
    end_search(network);
}

/* Taking nodes in their own order would sweep a growing surplus along a long function, and search
   all the balanced nodes behind it at each step.  Halving strides settle local differences first,
   as a merge sort does.  */
static void balance(struct network *network)
{
    for (uint32_t stride = 1; stride < network->n_nodes; stride *= 2)
        for (uint32_t n = stride; n < network->n_nodes; n += 2 * stride)
            while (network->nodes[n].surplus > 0)
                search_from(network, n, 1);
    for (uint32_t stride = 1; stride < network->n_nodes; stride *= 2)
        for (uint32_t n = stride; n < network->n_nodes; n += 2 * stride)
            while (network->nodes[n].surplus < 0)
                search_from(network, n, -1);
}

/* Finds the cheapest way from the ground to each node, where edges with flow are free.  */
static void search_from_ground(struct network *network)
{
    uint32_t n;

    reach(network, CIRCULATION_GROUND, 0, 0);
    while (settle_next(network, &n))
        for (uint32_t l = network->first_link[n]; l < network->first_link[n + 1]; l++) {
            const struct link *link = &network->links[l];
            const struct circulation_edge *edge = &network->edges[link->edge];
            int64_t cost = edge->flow ? 0 : edge->raise_cost;
            if (link->outgoing)
                reach(network, link->there, network->nodes[n].distance + cost, l);
        }
}

/* Edges that the ground cannot reach stay at zero: flow there could never be fed.  */
static void start_at_targets(struct network *network)
{
    search_from_ground(network);
    for (uint32_t e = 0; e < network->n_edges; e++) {
        struct circulation_edge *edge = &network->edges[e];
        if (network->nodes[edge->from].distance == UNREACHED)
            edge->target = 0;
        change_flow(network, e, edge->target);
    }
    end_search(network);
}

/* Requires a unit on each idle edge of the way to node N, and marks the way's nodes as fed.  */
static void feed(struct network *network, uint32_t n)
{
    while (network->nodes[n].distance > 0) {
        const struct link *link = &network->links[network->nodes[n].via];
        if (network->edges[link->edge].flow == 0) {
            network->required[link->edge] = true;
            change_flow(network, link->edge, 1);
        }
        network->nodes[n].distance = 0;
        n = link->here;
    }
}

/* Returns whether it found cycles to feed, which leaves the network unbalanced.  */
static bool feed_stranded_cycles(struct network *network)
{
    bool found = false;

    search_from_ground(network);
    for (uint32_t e = 0; e < network->n_edges; e++) {
        const struct circulation_edge *edge = &network->edges[e];
        if (edge->flow > 0 && network->nodes[edge->from].distance > 0) {
            feed(network, edge->from);
            found = true;
        }
    }
    end_search(network);
    return found;
}

void circulation_solve(struct circulation_edge *edges, uint32_t n_edges, uint32_t n_nodes)
{
    struct network network;

    network_init(&network, edges, n_edges, n_nodes);
    start_at_targets(&network);
    /* Feeding one cycle can take the only unit from another, but each round requires more edges
       than the last, so the rounds end.  */
    do
        balance(&network);
    while (feed_stranded_cycles(&network));
    network_free(&network);
}
