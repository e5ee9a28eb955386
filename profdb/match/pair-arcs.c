/* Aligning the arcs of two blocks.  There are two ways to say that an arc is the same as before:
   the same outcome of the test selects it, or it leads to the same code.  They disagree when a
   test is inverted or a switch renumbered, which is how such edits are noticed.

   An alignment takes time in proportion to the two blocks' arcs.  */
#include "profdb/match/pairing.h"

#include "profdb/base/compare.h"

#include <libiberty.h>
#include <stdlib.h>

/* In arc_towards: more than one arc leads to the block.  */
#define SEVERAL_ARCS (GRAPH_NONE - 1)

enum {
    /* A switch is renumbered unless this many labels keep their code for each one that does not.
       A few stray, when blocks are mispaired or cases exchanged.  */
    KEPT_CASES_PER_STRAY = 8
};

struct labelled_arc {
    uint32_t from, label, arc;
};

static int compare_labelled_arcs(const void *left, const void *right)
{
    const struct labelled_arc *a = left, *b = right;
    return a->from != b->from     ? ORDER(a->from, b->from)
           : a->label != b->label ? ORDER(a->label, b->label)
                                  : ORDER(a->arc, b->arc);
}

static uint32_t *sort_arcs_by_label(const struct graph *graph)
{
    struct labelled_arc *sorted = XNEWVEC(struct labelled_arc, graph->n_arcs);
    uint32_t *arcs = XNEWVEC(uint32_t, graph->n_arcs);

    for (uint32_t a = 0; a < graph->n_arcs; a++)
        sorted[a] = (struct labelled_arc){graph->arcs[a].from, graph->arcs[a].label, a};
    qsort(sorted, graph->n_arcs, sizeof *sorted, compare_labelled_arcs);
    for (uint32_t a = 0; a < graph->n_arcs; a++)
        arcs[a] = sorted[a].arc;
    free(sorted);
    return arcs;
}

static uint32_t *array_of_none(uint32_t size)
{
    uint32_t *array = XNEWVEC(uint32_t, size);
    for (uint32_t i = 0; i < size; i++)
        array[i] = GRAPH_NONE;
    return array;
}

static void version_init(struct version *version, const struct graph *graph)
{
    *version = (struct version){.graph = graph,
                                .partner = array_of_none(graph->n_blocks),
                                .arcs_by_label = sort_arcs_by_label(graph),
                                .arc_towards = array_of_none(graph->n_blocks)};
    adjacency_init(&version->adjacency, graph);
}

static void version_free(struct version *version)
{
    adjacency_free(&version->adjacency);
    free(version->partner);
    free(version->arcs_by_label);
    free(version->arc_towards);
}

void pairing_init(struct pairing *pairing, const struct graph *old, const struct graph *current)
{
    version_init(&pairing->old, old);
    version_init(&pairing->current, current);
    pairing->by_label = array_of_none(current->n_arcs);
    pairing->by_target = array_of_none(current->n_arcs);
}

void pairing_free(struct pairing *pairing)
{
    version_free(&pairing->old);
    version_free(&pairing->current);
    free(pairing->by_label);
    free(pairing->by_target);
}

uint32_t version_skip_empty(const struct version *version, uint32_t block)
{
    for (int step = 0; step < PAIRING_LOOKAHEAD && version_is_empty(version, block); step++)
        block = version_successor(version, block, 0);
    return block;
}

void pairing_align_labels(struct pairing *pairing, uint32_t old, uint32_t current)
{
    const struct version *was = &pairing->old, *now = &pairing->current;
    uint32_t i = was->adjacency.first_out[old], end = was->adjacency.first_out[old + 1];

    for (uint32_t j = now->adjacency.first_out[current]; j < now->adjacency.first_out[current + 1];
         j++) {
        uint32_t a = now->arcs_by_label[j], label = now->graph->arcs[a].label;
        while (i < end && was->graph->arcs[was->arcs_by_label[i]].label < label)
            i++;
        bool found = i < end && was->graph->arcs[was->arcs_by_label[i]].label == label;
        pairing->by_label[a] = found ? was->arcs_by_label[i++] : GRAPH_NONE;
    }
}

/* The paired block, not empty, that tells where arc A goes; or GRAPH_NONE.  A join that lies
   beyond unpaired code tells nothing, since every arm of a branch leads there.  */
static uint32_t landmark(const struct version *version, uint32_t a)
{
    uint32_t b = version_skip_empty(version, version->graph->arcs[a].to);

    for (int step = 0; version->partner[b] == GRAPH_NONE; step++) {
        if (step == PAIRING_LOOKAHEAD || version_out_degree(version, b) != 1)
            return GRAPH_NONE;
        b = version_successor(version, b, 0);
        if (version_in_degree(version, b) > 1)
            return GRAPH_NONE;
    }
    return b;
}

/* Notes at each landmark of BLOCK which arc leads there or, unless NOTE, wipes the notes.  */
static void mark_landmarks(struct version *version, uint32_t block, bool note)
{
    const uint32_t *first_out = version->adjacency.first_out;

    for (uint32_t a = first_out[block]; a < first_out[block + 1]; a++) {
        uint32_t b = landmark(version, a);
        if (b == GRAPH_NONE)
            continue;
        uint32_t *towards = &version->arc_towards[b];
        *towards = !note ? GRAPH_NONE : *towards == GRAPH_NONE ? a : SEVERAL_ARCS;
    }
}

uint32_t pairing_align_targets(struct pairing *pairing, uint32_t old, uint32_t current)
{
    struct version *was = &pairing->old, *now = &pairing->current;
    uint32_t n_aligned = 0;

    mark_landmarks(was, old, true);
    mark_landmarks(now, current, true);
    for (uint32_t a = now->adjacency.first_out[current]; a < now->adjacency.first_out[current + 1];
         a++) {
        uint32_t b = landmark(now, a);
        bool found = b != GRAPH_NONE && now->arc_towards[b] == a &&
                     was->arc_towards[now->partner[b]] < SEVERAL_ARCS;
        pairing->by_target[a] = found ? was->arc_towards[now->partner[b]] : GRAPH_NONE;
        n_aligned += found;
    }
    mark_landmarks(was, old, false);
    mark_landmarks(now, current, false);
    return n_aligned;
}

enum case_numbering pairing_compare_cases(const struct pairing *pairing, uint32_t current)
{
    const struct version *now = &pairing->current;
    uint64_t n_kept = 0, n_strays = 0;

    for (uint32_t a = now->adjacency.first_out[current]; a < now->adjacency.first_out[current + 1];
         a++) {
        /* The default keeps its label however the cases are numbered.  */
        if (now->graph->arcs[a].label == ARC_DEFAULT || pairing->by_target[a] == GRAPH_NONE)
            continue;
        if (pairing->by_target[a] == pairing->by_label[a])
            n_kept++;
        else
            n_strays++;
    }
    if (n_kept + n_strays == 0)
        return CASES_UNKNOWN;
    return n_kept >= KEPT_CASES_PER_STRAY * n_strays ? CASES_KEPT : CASES_RENUMBERED;
}
