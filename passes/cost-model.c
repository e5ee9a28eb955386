#include "passes/cost-model.h"

#include "profdb/base/compare.h"

#include <stdlib.h>

/* The instructions that each one of new text must save, for each block that the program ran.  A
   block has about five, so a kilobyte of text must buy about 0.1% of the run.  */
static const double least_return = 2e-5;
/* Instructions.  Below this a saving shows only that the training was short.  */
static const double least_saving = 1000;

static double rate_of_return(const struct cost_benefit *estimate)
{
    return estimate->saving / (estimate->growth > 1 ? estimate->growth : 1);
}

bool is_profitable(const struct cost_benefit *estimate, uint64_t effective_weight)
{
    return estimate->saving >= least_saving &&
           rate_of_return(estimate) >= least_return * (double)effective_weight;
}

static int by_return(const void *left, const void *right)
{
    const struct cost_benefit *a = left, *b = right;
    int order = ORDER(rate_of_return(b), rate_of_return(a));
    return order ? order : ORDER(a->index, b->index);
}

void sort_by_return(struct cost_benefit *candidates, size_t count)
{
    if (count)
        qsort(candidates, count, sizeof *candidates, by_return);
}
