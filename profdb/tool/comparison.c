/* Two records are paired if they have the same name and graph.  Overlap is the sum, over paired
   blocks, of the smaller of the block's two shares.  A branch's error is the largest difference
   in the probability of any of its arcs, and its weight is the mean of its two shares.  */
#include "profdb/tool/comparison.h"

#include "profdb/base/compare.h"
#include "profdb/graph/graph.h"
#include "profdb/graph/trace-selection.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void add_error(struct errors *errors, double weight, double error)
{
    errors->n_branches++;
    errors->weight += weight;
    errors->weighted_sum += weight * error;
    errors->worst = fmax(errors->worst, error);
}

double mean_error(const struct errors *errors)
{
    return errors->weight > 0 ? errors->weighted_sum / errors->weight : 0;
}

static void compare_branch(struct comparison *comparison, const struct graph *a,
                           const struct graph *b, const struct adjacency *adjacency, uint32_t block,
                           double weight)
{
    uint32_t first = adjacency->first_out[block], end = adjacency->first_out[block + 1];
    double out_a = (double)graph_outflow(a, adjacency, block);
    double out_b = (double)graph_outflow(b, adjacency, block), error = 0;
    if (end - first < 2 || out_a == 0 || out_b == 0)
        return;
    for (uint32_t i = first; i < end; i++)
        error =
            fmax(error, fabs((double)a->arcs[i].count / out_a - (double)b->arcs[i].count / out_b));
    size_t group = 0;
    while (weight < group_floors[group])
        group++;
    add_error(&comparison->groups[group], weight, error);
    add_error(&comparison->all, weight, error);
}

/* Returns the weight that the two graphs have in common.  */
static double compare_graphs(struct comparison *comparison, const struct graph *a,
                             const struct graph *b)
{
    struct adjacency adjacency;
    adjacency_init(&adjacency, a);
    double common = 0;
    for (uint32_t i = GRAPH_FIRST_BLOCK; i < a->n_blocks; i++) {
        double in_a = summary_share(&comparison->summaries[0], a->blocks[i].count);
        double in_b = summary_share(&comparison->summaries[1], b->blocks[i].count);
        common += fmin(in_a, in_b);
        compare_branch(comparison, a, b, &adjacency, i, (in_a + in_b) / 2);
    }
    adjacency_free(&adjacency);
    return common;
}

/* ESTIMATE may be null.  */
static void compare_traces(struct comparison *comparison, const struct graph *truth,
                           const struct graph *estimate)
{
    uint64_t *losses = traces_lost(truth, estimate);
    for (uint32_t b = GRAPH_FIRST_BLOCK; b < truth->n_blocks; b++)
        for (size_t i = 0; i < ARRAY_SIZE(cutoffs); i++)
            if (summary_share(&comparison->summaries[0], truth->blocks[b].count) >= cutoffs[i])
                comparison->trace_errors[i] += summary_share(&comparison->summaries[0], losses[b]);
    free(losses);
}

static void add_pair(struct comparison *comparison, const struct record *a, const struct record *b)
{
    struct pair pair = {.records = {a, b}};
    for (int side = 0; side < 2; side++) {
        if (pair.records[side])
            pair.shares[side] = summary_share(&comparison->summaries[side],
                                              graph_weight(&pair.records[side]->graph));
        comparison->unpaired[side] += a && b ? 0 : pair.shares[side];
    }
    if (a && pair.shares[0] >= cutoffs[0])
        compare_traces(comparison, &a->graph, b ? &b->graph : NULL);
    double common = a && b ? compare_graphs(comparison, &a->graph, &b->graph) : 0;
    comparison->overlap += common;
    double moved = fmax(pair.shares[0], pair.shares[1]) - common;
    comparison->movers[comparison->n_pairs] = (struct ranked){moved, comparison->n_pairs};
    comparison->pairs[comparison->n_pairs++] = pair;
}

static int by_name_and_graph(const void *left, const void *right)
{
    const struct record *a = *(const struct record *const *)left;
    const struct record *b = *(const struct record *const *)right;
    int order = strcmp(a->name, b->name);
    if (order)
        return order;
    const uint64_t keys[][2] = {{a->graph.n_blocks, b->graph.n_blocks},
                                {a->graph.n_arcs, b->graph.n_arcs},
                                {graph_hash(&a->graph), graph_hash(&b->graph)}};
    return order_by_keys(keys, ARRAY_SIZE(keys));
}

static int by_identity(const void *left, const void *right)
{
    return record_compare(*(const struct record *const *)left,
                          *(const struct record *const *)right);
}

static int by_graph_then_identity(const void *left, const void *right)
{
    int order = by_name_and_graph(left, right);
    return order ? order : by_identity(left, right);
}

struct unpaired {
    const struct record **records;
    size_t count;
};

/* Pairs those that ORDER, by which both lists are sorted, takes for equal; the rest stay.  */
static void pair_equals(struct comparison *comparison, struct unpaired *a, struct unpaired *b,
                        int (*order)(const void *, const void *))
{
    size_t i = 0, k = 0, left_a = 0, left_b = 0;
    while (i < a->count || k < b->count) {
        int sign = i == a->count ? 1 : k == b->count ? -1 : order(a->records + i, b->records + k);
        if (sign < 0)
            a->records[left_a++] = a->records[i++];
        else if (sign > 0)
            b->records[left_b++] = b->records[k++];
        else
            add_pair(comparison, a->records[i++], b->records[k++]);
    }
    a->count = left_a;
    b->count = left_b;
}

static void compare(struct comparison *comparison, const struct profile *const profiles[2])
{
    size_t most = profiles[0]->n_records + profiles[1]->n_records;
    comparison->pairs = XNEWVEC(struct pair, most);
    comparison->movers = XNEWVEC(struct ranked, most);
    struct unpaired lists[2];
    for (int side = 0; side < 2; side++) {
        comparison->summaries[side] = profile_summary(profiles[side]);
        lists[side].count = profiles[side]->n_records;
        lists[side].records = XNEWVEC(const struct record *, lists[side].count);
        for (size_t i = 0; i < lists[side].count; i++)
            lists[side].records[i] = &profiles[side]->records[i];
    }

    pair_equals(comparison, &lists[0], &lists[1], by_identity);
    for (int side = 0; side < 2; side++)
        qsort(lists[side].records, lists[side].count, sizeof(void *), by_graph_then_identity);
    pair_equals(comparison, &lists[0], &lists[1], by_name_and_graph);
    for (int side = 0; side < 2; side++) {
        for (size_t i = 0; i < lists[side].count; i++)
            add_pair(comparison, side ? NULL : lists[0].records[i],
                     side ? lists[1].records[i] : NULL);
        free(lists[side].records);
    }
    sort_ranked(comparison->movers, comparison->n_pairs);
}

struct comparison compare_profiles(const struct profile *a, const struct profile *b)
{
    struct comparison comparison = {0};
    compare(&comparison, (const struct profile *[]){a, b});
    return comparison;
}

void comparison_free(struct comparison *comparison)
{
    free(comparison->movers);
    free(comparison->pairs);
}
