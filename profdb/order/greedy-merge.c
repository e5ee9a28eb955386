/* Greedy merging of clusters.  A heap holds a candidate for each edge: the gain of its best merge.

   When two clusters merge, their edges to a common neighbour become one, with a new gain.  Their
   other edges are judged again only when they reach the top of the heap.  So a gain that has fallen
   is always corrected in time, one that has risen only waits longer than it should, and a function
   that thousands call does not make every merge slow.  */
#include "profdb/base/compare.h"
#include "profdb/base/hash.h"
#include "profdb/graph/graph.h"
#include "profdb/order/call-order.h"
#include "profdb/order/clusters.h"

#include <hashtab.h>
#include <libiberty.h>
#include <stdlib.h>

/* Only so many of the heaviest arcs, and those that tie with them, draw clusters together.  Past
   this the merger outgrows the processor's caches.  */
static const size_t most_arcs = 1 << 18;

struct entry {
    struct cluster_edge edge;
    size_t last_arc;
    struct entry *next[2]; /* In the list of each end.  */
    uint32_t n_candidates; /* Only the latest stands.  */
    bool is_gone;
};

struct candidate {
    double gain;
    struct entry *entry;
    uint32_t number;
};

struct merger {
    struct clusters *clusters;
    merge_gain *gain_of;
    struct entry **first; /* For each cluster.  */
    size_t *next_arc;
    htab_t by_ends;
    struct candidate *heap;
    size_t n_candidates;
};

static hashval_t hash_ends(const void *entry)
{
    const uint32_t *ends = ((const struct entry *)entry)->edge.ends;
    return (hashval_t)(hash_word(0, ends[0]) + hash_word(0, ends[1]));
}

static int same_ends(const void *left, const void *right)
{
    const uint32_t *a = ((const struct entry *)left)->edge.ends;
    const uint32_t *b = ((const struct entry *)right)->edge.ends;
    return (a[0] == b[0] && a[1] == b[1]) || (a[0] == b[1] && a[1] == b[0]);
}

/* The entries are in one array, in the order of the arcs.  */
static bool gains_more(struct candidate a, struct candidate b)
{
    return a.gain != b.gain ? a.gain > b.gain : a.entry < b.entry;
}

static void push_candidate(struct merger *merger, struct entry *entry, double gain)
{
    struct candidate candidate = {gain, entry, ++entry->n_candidates};
    if (!(gain > 0))
        return;
    size_t i = merger->n_candidates++;
    for (; i > 0 && gains_more(candidate, merger->heap[(i - 1) / 2]); i = (i - 1) / 2)
        merger->heap[i] = merger->heap[(i - 1) / 2];
    merger->heap[i] = candidate;
}

static struct candidate pop_best_candidate(struct merger *merger)
{
    struct candidate *heap = merger->heap, best = heap[0], last = heap[--merger->n_candidates];
    size_t i = 0;
    for (size_t child; (child = 2 * i + 1) < merger->n_candidates; i = child) {
        child += child + 1 < merger->n_candidates && gains_more(heap[child + 1], heap[child]);
        if (!gains_more(heap[child], last))
            break;
        heap[i] = heap[child];
    }
    heap[i] = last;
    return best;
}

static void push_edge(struct merger *merger, struct entry *entry)
{
    struct merge merge;
    push_candidate(merger, entry, merger->gain_of(merger->clusters, &entry->edge, &merge));
}

static void list_at_end(struct merger *merger, struct entry *entry, unsigned side)
{
    uint32_t cluster = entry->edge.ends[side];
    entry->next[side] = merger->first[cluster];
    merger->first[cluster] = entry;
    merger->clusters->of[cluster].n_edges++;
}

/* Files ENTRY by its ends, or adds it to the one that is there.  Returns the one on file.  */
static struct entry *file_entry(struct merger *merger, struct entry *entry)
{
    struct entry **slot = (struct entry **)htab_find_slot(merger->by_ends, entry, INSERT);
    if (!*slot)
        return *slot = entry;
    const struct call_arc *arcs = merger->clusters->graph->arcs;
    struct cluster_edge *sum = &(*slot)->edge;
    sum->count += entry->edge.count;
    if (arcs[entry->edge.heaviest].count > arcs[sum->heaviest].count)
        sum->heaviest = entry->edge.heaviest;
    merger->next_arc[(*slot)->last_arc] = entry->edge.first_arc;
    (*slot)->last_arc = entry->last_arc;
    entry->is_gone = true;
    return *slot;
}

static void merge_ends(struct merger *merger, struct entry *merged, struct merge merge)
{
    htab_remove_elt(merger->by_ends, merged);
    merged->is_gone = true;
    uint32_t kept = clusters_merge(merger->clusters, merge);
    uint32_t moved = kept == merge.first ? merge.second : merge.first;
    for (struct entry *entry = merger->first[moved], *next; entry; entry = next) {
        unsigned side = entry->edge.ends[1] == moved;
        next = entry->next[side];
        /* It stays in the list of its other end, which must still find its own side.  */
        if (entry->is_gone) {
            entry->edge.ends[side] = GRAPH_NONE;
            continue;
        }
        htab_remove_elt(merger->by_ends, entry);
        entry->edge.ends[side] = kept;
        struct entry *filed = file_entry(merger, entry);
        if (filed == entry) {
            list_at_end(merger, entry, side);
        } else {
            entry->edge.ends[side] = GRAPH_NONE;
            push_edge(merger, filed);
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

void clusters_merge_greedily(struct clusters *clusters, merge_gain *gain_of)
{
    const struct call_graph *graph = clusters->graph;
    uint64_t least = least_count(graph);
    size_t n_entries = 0;
    for (size_t a = 0; a < graph->n_arcs; a++)
        n_entries += graph->arcs[a].count >= least;
    /* Each candidate beyond the first of an edge follows the removal of a candidate or of another
     * edge.  */
    struct merger merger = {
        clusters,
        gain_of,
        XCNEWVEC(struct entry *, graph->n_nodes),
        XNEWVEC(size_t, graph->n_arcs),
        htab_create_alloc(2 * n_entries, hash_ends, same_ends, NULL, xcalloc, free),
        XNEWVEC(struct candidate, 2 * n_entries),
        0};
    struct entry *entries = XNEWVEC(struct entry, n_entries), *entry = entries;
    for (size_t a = 0; a < graph->n_arcs; a++) {
        const struct call_arc *arc = &graph->arcs[a];
        if (arc->count < least)
            continue;
        merger.next_arc[a] = SIZE_MAX;
        *entry = (struct entry){
            {{arc->caller, arc->callee}, (double)arc->count, a, a, merger.next_arc}, .last_arc = a};
        if (file_entry(&merger, entry) == entry)
            for (unsigned side = 0; side < 2; side++)
                list_at_end(&merger, entry, side);
        entry++;
    }
    for (entry = entries; entry < entries + n_entries; entry++)
        if (!entry->is_gone)
            push_edge(&merger, entry);

    while (merger.n_candidates) {
        struct candidate candidate = pop_best_candidate(&merger);
        if (candidate.entry->is_gone || candidate.number != candidate.entry->n_candidates)
            continue;
        struct merge merge;
        double gain = gain_of(clusters, &candidate.entry->edge, &merge);
        if (gain < candidate.gain)
            push_candidate(&merger, candidate.entry, gain);
        else
            merge_ends(&merger, candidate.entry, merge);
    }
    free(entries);
    free(merger.heap);
    htab_delete(merger.by_ends);
    free(merger.next_arc);
    free(merger.first);
}
