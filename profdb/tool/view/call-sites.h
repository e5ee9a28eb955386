/* Who calls whom, directly or through a pointer, after early inlining.  */
#ifndef ARCPROF_TOOL_VIEW_CALL_SITES_H
#define ARCPROF_TOOL_VIEW_CALL_SITES_H

#include "profdb/profile/profile.h"

enum site_kind {
    SITE_DIRECT,
    SITE_INDIRECT,
    /* No target was captured, but the callee has this pointer's type and calls from nowhere else.
     */
    SITE_GUESSED
};

/* The calls that ran from one place to one function.  */
struct call_site {
    size_t caller, callee; /* Among the profile's records.  */
    uint32_t block;
    uint32_t span, row; /* Among the caller's line spans.  */
    enum site_kind kind;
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

#endif
