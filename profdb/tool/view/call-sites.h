/* Who calls whom in the source, directly or through a pointer.  */
#ifndef ARCPROF_TOOL_VIEW_CALL_SITES_H
#define ARCPROF_TOOL_VIEW_CALL_SITES_H

#include "profdb/profile/profile.h"

/* The calls that ran from one block to one function.  */
struct call_site {
    size_t caller, callee; /* Among the profile's records.  */
    uint32_t block;
    uint64_t count;
};

struct call_sites {
    struct call_site *items; /* By caller, and then callee.  */
    size_t *first;           /* For each record, and one more.  */
};

struct call_sites call_sites_of(const struct profile *profile);
void call_sites_free(struct call_sites *sites);

/* Sums those from *NEXT that have its callee, and moves past them.  */
uint64_t sum_calls_to_callee(const struct call_sites *sites, size_t *next);

/* For each site: the weight of its callee and all below, in so far as that is due to it.  From the
   heap.  */
double *inclusive_weights(const struct profile *profile, const struct call_sites *sites);

#endif
