/* arcprof diff: how far two profiles agree.

   Two records are paired if they have the same name and graph.  Overlap is the sum, over paired
   blocks, of the smaller of the block's two shares.  A branch's error is the largest difference
   in the probability of any of its arcs, and its weight is the mean of its two shares.  */
#include "profdb/base/compare.h"
#include "profdb/graph/graph.h"
#include "profdb/graph/trace-selection.h"
#include "profdb/profile/profile.h"
#include "profdb/profile/record.h"
#include "profdb/tool/cli.h"
#include "profdb/tool/commands/commands.h"
#include "profdb/tool/files.h"
#include "profdb/tool/json.h"
#include "profdb/tool/output.h"

#include <libiberty.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* How many of the biggest movers the text names.  */
static const size_t mover_limit = 10;

/* Branches are grouped by weight: each group's least.  */
static const double group_floors[] = {1e-2, 1e-3, 1e-4, 1e-5, 0};

/* Trace-selection error is summed over the blocks that have at least these weights in A.  */
static const double cutoffs[] = {0.001, 0.01, 0.03, 0.05};

struct errors {
    size_t n_branches;
    double weight, weighted_sum, worst;
};

/* Either record may be null.  */
struct pair {
    const struct record *records[2];
    double shares[2];
};

struct comparison {
    struct summary summaries[2];
    struct pair *pairs;
    struct ranked *movers; /* Pairs, by the weight that moved within them, or into or out of.  */
    size_t n_pairs;
    double overlap, unpaired[2], trace_errors[ARRAY_SIZE(cutoffs)];
    struct errors groups[ARRAY_SIZE(group_floors)], all;
};

static void add_error(struct errors *errors, double weight, double error)
{
    errors->n_branches++;
    errors->weight += weight;
    errors->weighted_sum += weight * error;
    errors->worst = fmax(errors->worst, error);
}

static double mean_error(const struct errors *errors)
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
    for (size_t i = 0; i < ARRAY_SIZE(keys) && !order; i++)
        order = ORDER(keys[i][0], keys[i][1]);
    return order;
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

static void compare(struct comparison *comparison, const struct profile profiles[2])
{
    size_t most = profiles[0].n_records + profiles[1].n_records;
    comparison->pairs = XNEWVEC(struct pair, most);
    comparison->movers = XNEWVEC(struct ranked, most);
    struct unpaired lists[2];
    for (int side = 0; side < 2; side++) {
        comparison->summaries[side] = profile_summary(&profiles[side]);
        lists[side].count = profiles[side].n_records;
        lists[side].records = XNEWVEC(const struct record *, lists[side].count);
        for (size_t i = 0; i < lists[side].count; i++)
            lists[side].records[i] = &profiles[side].records[i];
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

/* The Ith biggest mover, or null if there are no more.  */
static const struct pair *mover(const struct comparison *comparison, size_t i)
{
    const double rounding = 1e-12;
    return i < comparison->n_pairs && comparison->movers[i].key > rounding
               ? &comparison->pairs[comparison->movers[i].index]
               : NULL;
}

static const struct record *either(const struct pair *pair)
{
    return pair->records[pair->records[1] != NULL];
}

static void print_json(const struct comparison *comparison)
{
    json_object *root = json_object_new_object();
    json_put_share(root, "overlap", comparison->overlap);
    json_put_share(root, "only_in_a", comparison->unpaired[0]);
    json_put_share(root, "only_in_b", comparison->unpaired[1]);
    json_put_share(root, "arc_error", mean_error(&comparison->all));
    json_object *groups = json_put_array(root, "arc_error_by_weight");
    for (size_t i = 0; i < ARRAY_SIZE(group_floors); i++) {
        json_object *group = json_add_object(groups);
        json_put_share(group, "least_weight", group_floors[i]);
        json_put_count(group, "blocks", comparison->groups[i].n_branches);
        json_put_share(group, "mean", mean_error(&comparison->groups[i]));
        json_put_share(group, "worst", comparison->groups[i].worst);
    }
    json_object *traces = json_put_array(root, "trace_selection_error");
    for (size_t i = 0; i < ARRAY_SIZE(cutoffs); i++) {
        json_object *item = json_add_object(traces);
        json_put_share(item, "cutoff", cutoffs[i]);
        json_put_share(item, "error", comparison->trace_errors[i]);
    }
    json_object *movers = json_put_array(root, "movers");
    const struct pair *pair;
    for (size_t i = 0; (pair = mover(comparison, i)); i++) {
        json_object *function = json_add_function(movers, either(pair));
        json_put_share(function, "a", pair->shares[0]);
        json_put_share(function, "b", pair->shares[1]);
        json_put_share(function, "moved", comparison->movers[i].key);
    }
    json_print(root);
}

static void print_text(const struct comparison *comparison)
{
    printf("overlap:           %.1f%%\n", 100 * comparison->overlap);
    printf("arc-weight error:  %.1f%%\n", 100 * mean_error(&comparison->all));
    if (comparison->unpaired[0] > 0 || comparison->unpaired[1] > 0)
        printf("in code that the other lacks:  %.1f%% of A, %.1f%% of B\n",
               100 * comparison->unpaired[0], 100 * comparison->unpaired[1]);

    printf("\n%-14s %8s %11s %7s\n", "block weight", "branches", "mean error", "worst");
    for (size_t i = 0; i < ARRAY_SIZE(group_floors); i++) {
        const struct errors *group = &comparison->groups[i];
        char title[32] = "less";
        if (group_floors[i] > 0)
            snprintf(title, sizeof title, "%g%% or more", 100 * group_floors[i]);
        if (group->n_branches)
            printf("%-14s %8zu %10.1f%% %6.1f%%\n", title, group->n_branches,
                   100 * mean_error(group), 100 * group->worst);
    }

    printf("\n%-14s %s\n", "block weight", "trace-selection error, with A as the truth");
    for (size_t i = 0; i < ARRAY_SIZE(cutoffs); i++)
        printf("%3g%% or more %6.1f%%\n", 100 * cutoffs[i], 100 * comparison->trace_errors[i]);

    if (mover(comparison, 0))
        printf("\n%7s %7s %7s  function\n", "moved", "in A", "in B");
    const struct pair *pair;
    for (size_t i = 0; i < mover_limit && (pair = mover(comparison, i)); i++) {
        printf("%6.1f%% ", 100 * comparison->movers[i].key);
        for (int side = 0; side < 2; side++)
            if (pair->records[side])
                printf("%6.1f%% ", 100 * pair->shares[side]);
            else
                printf("%7s ", "-");
        putchar(' ');
        print_function(either(pair));
    }
}

static int run(int argc, char **argv)
{
    bool json = take_json_option(argc, argv);
    char **operands = take_operands(argc, argv, 2, 2);

    struct profile profiles[2];
    for (int side = 0; side < 2; side++)
        profiles[side] = load_profile(operands[side]);
    struct comparison comparison = {0};
    compare(&comparison, profiles);
    (json ? print_json : print_text)(&comparison);

    free(comparison.movers);
    free(comparison.pairs);
    profile_free(&profiles[0]);
    profile_free(&profiles[1]);
    return EXIT_SUCCESS;
}

const struct command diff_command = {
    "diff", "[--json] A B", "Compare two profiles",
    "Overlap is the sum, over blocks, of the smaller of the block's two shares of the weight.\n"
    "A branch's arc-weight error is the largest difference in the probability of one of its\n"
    "arcs: 40/60 against 44/56 is 4%.  Means are weighted by the blocks' shares.\n"
    "Trace-selection error is the share of A's weight that leaves its trace at a branch, "
    "but would\n"
    "not if the traces had been selected from A rather than from B.\n\n"
    "  --json  shares from 0 to 1, and every function whose weight moved\n",
    run};
