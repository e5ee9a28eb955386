/* Greedy joining of clusters.  A heap holds a bid for each bundle: what its best joint is worth.

   When two clusters join, their bundles to a common neighbour become one, which bids afresh.  Their
   other bundles are judged again only when they reach the top of the heap.  So a bid that has
   fallen is always corrected in time, one that has risen only waits longer than it should, and a
   function that thousands call does not make every join slow.  */
#include "profdb/graph/clusters.h"

#include "profdb/graph/compare.h"
#include "profdb/graph/hash.h"

#include <hashtab.h>
#include <libiberty.h>
#include <stdlib.h>

/* Only so many of the heaviest arcs, and those that tie with them, draw clusters together.  Past
   this the market outgrows the processor's caches.  */
static const size_t most_arcs = 1 << 18;

struct entry {
    struct bundle bundle;
    size_t last_arc;
    struct entry *next[2]; /* In the list of each end.  */
    uint32_t n_bids;       /* Only the latest stands.  */
    bool is_gone;
};

struct bid {
    double worth;
    struct entry *entry;
    uint32_t number;
};

struct market {
    struct clusters *clusters;
    bundle_judge *judge;
    struct entry **first; /* For each cluster.  */
    size_t *next_arc;
    htab_t by_ends;
    struct bid *heap;
    size_t n_bids;
};

static hashval_t hash_ends(const void *entry)
{
    const uint32_t *ends = ((const struct entry *)entry)->bundle.ends;
    return (hashval_t)(hash_word(0, ends[0]) + hash_word(0, ends[1]));
}

static int same_ends(const void *left, const void *right)
{
    const uint32_t *a = ((const struct entry *)left)->bundle.ends;
    const uint32_t *b = ((const struct entry *)right)->bundle.ends;
    return (a[0] == b[0] && a[1] == b[1]) || (a[0] == b[1] && a[1] == b[0]);
}

/* The entries are in one array, in the order of the arcs.  */
static bool outbids(struct bid a, struct bid b)
{
    return a.worth != b.worth ? a.worth > b.worth : a.entry < b.entry;
}

static void place_bid(struct market *market, struct entry *entry, double worth)
{
    struct bid bid = {worth, entry, ++entry->n_bids};
    if (!(worth > 0))
        return;
    size_t i = market->n_bids++;
    for (; i > 0 && outbids(bid, market->heap[(i - 1) / 2]); i = (i - 1) / 2)
        market->heap[i] = market->heap[(i - 1) / 2];
    market->heap[i] = bid;
}

static struct bid take_best_bid(struct market *market)
{
    struct bid *heap = market->heap, best = heap[0], last = heap[--market->n_bids];
    size_t i = 0;
    for (size_t child; (child = 2 * i + 1) < market->n_bids; i = child) {
        child += child + 1 < market->n_bids && outbids(heap[child + 1], heap[child]);
        if (!outbids(heap[child], last))
            break;
        heap[i] = heap[child];
    }
    heap[i] = last;
    return best;
}

static void bid_for(struct market *market, struct entry *entry)
{
    struct joint joint;
    place_bid(market, entry, market->judge(market->clusters, &entry->bundle, &joint));
}

static void list_at_end(struct market *market, struct entry *entry, unsigned side)
{
    uint32_t cluster = entry->bundle.ends[side];
    entry->next[side] = market->first[cluster];
    market->first[cluster] = entry;
    market->clusters->of[cluster].n_bundles++;
}

/* Files ENTRY by its ends, or adds it to the one that is there.  Returns the one on file.  */
static struct entry *file_entry(struct market *market, struct entry *entry)
{
    struct entry **slot = (struct entry **)htab_find_slot(market->by_ends, entry, INSERT);
    if (!*slot)
        return *slot = entry;
    const struct call_arc *arcs = market->clusters->graph->arcs;
    struct bundle *sum = &(*slot)->bundle;
    sum->count += entry->bundle.count;
    if (arcs[entry->bundle.heaviest].count > arcs[sum->heaviest].count)
        sum->heaviest = entry->bundle.heaviest;
    market->next_arc[(*slot)->last_arc] = entry->bundle.first_arc;
    (*slot)->last_arc = entry->last_arc;
    entry->is_gone = true;
    return *slot;
}

static void join(struct market *market, struct entry *joined, struct joint joint)
{
    htab_remove_elt(market->by_ends, joined);
    joined->is_gone = true;
    uint32_t kept = clusters_join(market->clusters, joint);
    uint32_t moved = kept == joint.first ? joint.second : joint.first;
    for (struct entry *entry = market->first[moved], *next; entry; entry = next) {
        unsigned side = entry->bundle.ends[1] == moved;
        next = entry->next[side];
        /* It stays in the list of its other end, which must still find its own side.  */
        if (entry->is_gone) {
            entry->bundle.ends[side] = GRAPH_NONE;
            continue;
        }
        htab_remove_elt(market->by_ends, entry);
        entry->bundle.ends[side] = kept;
        struct entry *filed = file_entry(market, entry);
        if (filed == entry) {
            list_at_end(market, entry, side);
        } else {
            entry->bundle.ends[side] = GRAPH_NONE;
            bid_for(market, filed);
        }
    }
}

static int heaviest_first(const void *left, const void *right)
{
    return ORDER(*(const uint64_t *)right, *(const uint64_t *)left);
}

/* The count of the lightest arc that is among the most_arcs heaviest.  */
static uint64_t least_count(const struct call_graph *graph)
{
    if (graph->n_arcs <= most_arcs)
        return 0;
    uint64_t *counts = XNEWVEC(uint64_t, graph->n_arcs);
    for (size_t a = 0; a < graph->n_arcs; a++)
        counts[a] = graph->arcs[a].count;
    qsort(counts, graph->n_arcs, sizeof *counts, heaviest_first);
    uint64_t least = counts[most_arcs - 1];
    free(counts);
    return least;
}

void clusters_join_greedily(struct clusters *clusters, bundle_judge *judge)
{
    const struct call_graph *graph = clusters->graph;
    uint64_t least = least_count(graph);
    size_t n_entries = 0;
    for (size_t a = 0; a < graph->n_arcs; a++)
        n_entries += graph->arcs[a].count >= least;
    /* Each bid beyond the first of a bundle follows the removal of a bid or of another bundle.  */
    struct market market = {
        clusters,
        judge,
        XCNEWVEC(struct entry *, graph->n_nodes),
        XNEWVEC(size_t, graph->n_arcs),
        htab_create_alloc(2 * n_entries, hash_ends, same_ends, NULL, xcalloc, free),
        XNEWVEC(struct bid, 2 * n_entries),
        0};
    struct entry *entries = XNEWVEC(struct entry, n_entries), *entry = entries;
    for (size_t a = 0; a < graph->n_arcs; a++) {
        const struct call_arc *arc = &graph->arcs[a];
        if (arc->count < least)
            continue;
        market.next_arc[a] = SIZE_MAX;
        *entry = (struct entry){
            {{arc->caller, arc->callee}, (double)arc->count, a, a, market.next_arc}, .last_arc = a};
        if (file_entry(&market, entry) == entry)
            for (unsigned side = 0; side < 2; side++)
                list_at_end(&market, entry, side);
        entry++;
    }
    for (entry = entries; entry < entries + n_entries; entry++)
        if (!entry->is_gone)
            bid_for(&market, entry);

    while (market.n_bids) {
        struct bid bid = take_best_bid(&market);
        if (bid.entry->is_gone || bid.number != bid.entry->n_bids)
            continue;
        struct joint joint;
        double worth = judge(clusters, &bid.entry->bundle, &joint);
        if (worth < bid.worth)
            place_bid(&market, bid.entry, worth);
        else
            join(&market, bid.entry, joint);
    }
    free(entries);
    free(market.heap);
    htab_delete(market.by_ends);
    free(market.next_arc);
    free(market.first);
}
