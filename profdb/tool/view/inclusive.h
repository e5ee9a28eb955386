/* Inclusive weights: a function's own, and that of the calls which it makes.  */
#ifndef ARCPROF_TOOL_VIEW_INCLUSIVE_H
#define ARCPROF_TOOL_VIEW_INCLUSIVE_H

#include "profdb/profile/profile.h"
#include "profdb/tool/view/call-sites.h"

/* The sites that have a share form no cycle.  A function's shares add up to 1.  */
struct inclusive {
    double *weights;     /* For each record.  */
    double *shares;      /* For each site: how much of its callee's weight is due to it.  */
    double *root_shares; /* For each record: how much is due to callers that have no record.  */
};

struct inclusive inclusive_of(const struct profile *profile, const struct call_sites *sites);
void inclusive_free(struct inclusive *inclusive);

static inline double weight_of_site(const struct inclusive *inclusive,
                                    const struct call_sites *sites, size_t site)
{
    return inclusive->shares[site] * inclusive->weights[sites->items[site].callee];
}

#endif
