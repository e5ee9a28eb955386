/* How far two profiles agree.  */
#ifndef ARCPROF_TOOL_COMPARISON_H
#define ARCPROF_TOOL_COMPARISON_H

#include "profdb/profile/profile.h"
#include "profdb/profile/record.h"
#include "profdb/tool/output.h"

#include <libiberty.h>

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

struct comparison compare_profiles(const struct profile *a, const struct profile *b);
void comparison_free(struct comparison *comparison);

double mean_error(const struct errors *errors);

#endif
