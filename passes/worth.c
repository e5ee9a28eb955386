#include "passes/worth.h"

#include "profdb/graph/compare.h"

#include <stdlib.h>

/* The instructions that each one of new text must save, for each block that the program ran.  A
   block has about five, so a kilobyte of text must buy about 0.1% of the run.  */
static const double least_return = 2e-5;
/* Instructions.  Below this a saving shows only that the training was short.  */
static const double least_saving = 1000;

static double rate_of_return(const struct offer *offer)
{
    return offer->saving / (offer->growth > 1 ? offer->growth : 1);
}

bool offer_pays(const struct offer *offer, uint64_t profile_weight)
{
    return offer->saving >= least_saving &&
           rate_of_return(offer) >= least_return * (double)profile_weight;
}

static int by_return(const void *left, const void *right)
{
    const struct offer *a = left, *b = right;
    int order = ORDER(rate_of_return(b), rate_of_return(a));
    return order ? order : ORDER(a->index, b->index);
}

void offers_sort(struct offer *offers, size_t count)
{
    if (count)
        qsort(offers, count, sizeof *offers, by_return);
}
