/* arcprof diff: how far two profiles agree.  */
#include "profdb/profile/profile.h"
#include "profdb/profile/record.h"
#include "profdb/tool/cli.h"
#include "profdb/tool/commands/commands.h"
#include "profdb/tool/comparison.h"
#include "profdb/tool/files.h"
#include "profdb/tool/json.h"
#include "profdb/tool/output.h"

#include <libiberty.h>
#include <stdio.h>
#include <stdlib.h>

/* How many of the biggest movers the text names.  */
static const size_t mover_limit = 10;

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
    struct comparison comparison = compare_profiles(&profiles[0], &profiles[1]);
    (json ? print_json : print_text)(&comparison);

    comparison_free(&comparison);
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
