/* The best flow on each wire is its target plus its variance times a difference of potentials, so
   the problem is that of an electrical circuit, with variances for conductances.

   Nodes are taken out one at a time, each replaced by *links* among its neighbours (the star-mesh
   transform).  That adds only positive numbers, so it stays accurate where conductances differ by
   many powers of ten and an iterative method would crawl.  The node with the fewest neighbours goes
   first.  Flow graphs are nearly trees, and then the cost is near-linear.  */
#include "profdb/infer/circuit.h"

#include <stddef.h>
#include <fibheap.h>
#include <libiberty.h>
#include <stdbool.h>
#include <stdlib.h>

/* The most pairs of neighbours that may be linked: this many for each wire, and a fixed number.  */
static const size_t pairs_per_wire = 32, spare_pairs = 1 << 20;

struct numbers {
    uint32_t *items;
    size_t count, capacity;
};

struct node {
    struct numbers neighbours, links; /* In parallel.  Once it is out: as they were then.  */
    uint32_t degree;
    bool is_out;
    double grounding, surplus, total, potential;
};

struct circuit {
    uint32_t n_nodes, n_wires, n_links;
    struct node *nodes;
    uint32_t *wire_links; /* For each wire between two nodes other than the ground.  */
    struct numbers order; /* In which the nodes go.  */
    struct numbers pairs; /* For each of those, the link of each pair of its neighbours.  */
    double *conductances; /* For each link.  */
};

static void append(struct numbers *numbers, uint32_t item)
{
    if (numbers->count == numbers->capacity) {
        numbers->capacity = 2 * numbers->capacity + 4;
        numbers->items = XRESIZEVEC(uint32_t, numbers->items, numbers->capacity);
    }
    numbers->items[numbers->count++] = item;
}

/* Searches from the end with fewer neighbours, since a dispatch block may have thousands.  */
static uint32_t link_between(struct circuit *circuit, uint32_t a, uint32_t b)
{
    struct node *ends[] = {&circuit->nodes[a], &circuit->nodes[b]};
    bool from_b = ends[1]->neighbours.count < ends[0]->neighbours.count;
    for (size_t i = 0; i < ends[from_b]->neighbours.count; i++)
        if (ends[from_b]->neighbours.items[i] == (from_b ? a : b))
            return ends[from_b]->links.items[i];
    for (int side = 0; side < 2; side++) {
        append(&ends[side]->neighbours, side ? a : b);
        append(&ends[side]->links, circuit->n_links);
        ends[side]->degree++;
    }
    return circuit->n_links++;
}

static void take_out(struct circuit *circuit, uint32_t number)
{
    struct node *node = &circuit->nodes[number];
    size_t count = 0;
    for (size_t i = 0; i < node->neighbours.count; i++) {
        struct node *neighbour = &circuit->nodes[node->neighbours.items[i]];
        if (neighbour->is_out)
            continue;
        neighbour->degree--;
        node->neighbours.items[count] = node->neighbours.items[i];
        node->links.items[count++] = node->links.items[i];
    }
    node->neighbours.count = node->links.count = count;
    node->is_out = true;
    append(&circuit->order, number);
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < i; k++)
            append(&circuit->pairs,
                   link_between(circuit, node->neighbours.items[i], node->neighbours.items[k]));
}

static bool choose_order(struct circuit *circuit)
{
    fibheap_t queue = fibheap_new();
    for (uint32_t n = CIRCUIT_GROUND + 1; n < circuit->n_nodes; n++)
        fibheap_insert(queue, circuit->nodes[n].degree, &circuit->nodes[n]);
    bool affordable = true;
    while (affordable && !fibheap_empty(queue)) {
        fibheapkey_t degree = fibheap_min_key(queue);
        struct node *node = fibheap_extract_min(queue);
        if (node->is_out || node->degree != degree)
            continue;
        affordable = circuit->pairs.count + (size_t)degree * (size_t)degree / 2 <=
                     pairs_per_wire * circuit->n_wires + spare_pairs;
        if (affordable)
            take_out(circuit, (uint32_t)(node - circuit->nodes));
        for (size_t i = 0; affordable && i < node->neighbours.count; i++) {
            struct node *neighbour = &circuit->nodes[node->neighbours.items[i]];
            fibheap_insert(queue, neighbour->degree, neighbour);
        }
    }
    fibheap_delete(queue);
    return affordable;
}

static bool is_grounded(const struct wire *wire)
{
    return wire->from == CIRCUIT_GROUND || wire->to == CIRCUIT_GROUND;
}

struct circuit *circuit_prepare(const struct wire *wires, uint32_t n_wires, uint32_t n_nodes)
{
    struct circuit *circuit = XNEW(struct circuit);
    *circuit = (struct circuit){n_nodes, n_wires, .nodes = XCNEWVEC(struct node, n_nodes),
                                .wire_links = XCNEWVEC(uint32_t, n_wires)};
    for (uint32_t w = 0; w < n_wires; w++)
        if (!is_grounded(&wires[w]) && wires[w].from != wires[w].to)
            circuit->wire_links[w] = link_between(circuit, wires[w].from, wires[w].to);
    if (!choose_order(circuit)) {
        circuit_free(circuit);
        return NULL;
    }
    circuit->conductances = XNEWVEC(double, circuit->n_links);
    return circuit;
}

static void load(struct circuit *circuit, const struct wire *wires)
{
    struct node *nodes = circuit->nodes;
    for (uint32_t n = 0; n < circuit->n_nodes; n++)
        nodes[n].grounding = nodes[n].surplus = nodes[n].potential = 0;
    for (uint32_t link = 0; link < circuit->n_links; link++)
        circuit->conductances[link] = 0;
    for (const struct wire *wire = wires; wire < wires + circuit->n_wires; wire++) {
        nodes[wire->to].surplus += wire->target;
        nodes[wire->from].surplus -= wire->target;
        if (is_grounded(wire))
            nodes[wire->from == CIRCUIT_GROUND ? wire->to : wire->from].grounding += wire->variance;
        else if (wire->from != wire->to)
            circuit->conductances[circuit->wire_links[wire - wires]] += wire->variance;
    }
}

static void eliminate(struct circuit *circuit)
{
    double *conductances = circuit->conductances;
    for (size_t step = 0, pair = 0; step < circuit->order.count; step++) {
        struct node *node = &circuit->nodes[circuit->order.items[step]];
        const uint32_t *links = node->links.items;
        node->total = node->grounding;
        for (size_t i = 0; i < node->links.count; i++)
            node->total += conductances[links[i]];
        for (size_t i = 0; i < node->links.count; i++) {
            struct node *neighbour = &circuit->nodes[node->neighbours.items[i]];
            double share = conductances[links[i]] / node->total;
            neighbour->grounding += share * node->grounding;
            neighbour->surplus += share * node->surplus;
            for (size_t k = 0; k < i; k++)
                conductances[circuit->pairs.items[pair++]] += share * conductances[links[k]];
        }
    }
}

static void find_potentials(struct circuit *circuit)
{
    for (size_t step = circuit->order.count; step-- > 0;) {
        struct node *node = &circuit->nodes[circuit->order.items[step]];
        double sum = node->surplus;
        for (size_t i = 0; i < node->links.count; i++)
            sum += circuit->conductances[node->links.items[i]] *
                   circuit->nodes[node->neighbours.items[i]].potential;
        node->potential = node->total > 0 ? sum / node->total : 0;
    }
}

void circuit_solve(struct circuit *circuit, struct wire *wires)
{
    load(circuit, wires);
    eliminate(circuit);
    find_potentials(circuit);
    const struct node *nodes = circuit->nodes;
    for (struct wire *wire = wires; wire < wires + circuit->n_wires; wire++)
        wire->flow = wire->target +
                     wire->variance * (nodes[wire->from].potential - nodes[wire->to].potential);
}

void circuit_free(struct circuit *circuit)
{
    for (uint32_t n = 0; n < circuit->n_nodes; n++) {
        free(circuit->nodes[n].neighbours.items);
        free(circuit->nodes[n].links.items);
    }
    free(circuit->nodes);
    free(circuit->wire_links);
    free(circuit->order.items);
    free(circuit->pairs.items);
    free(circuit->conductances);
    free(circuit);
}
