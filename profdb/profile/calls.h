/* A profile's weighted call graph.  */
#ifndef ARCPROF_PROFILE_CALLS_H
#define ARCPROF_PROFILE_CALLS_H

#include "profdb/order/call-order.h"
#include "profdb/profile/profile.h"
#include "profdb/profile/record.h"

/* A node for each function that ran, by ascending key: its function_identity, or in the late graph
   the hash of its name.  Each caller's arcs are together, in the order of its code.  */
struct calls {
    struct call_graph graph;
    const struct record **records; /* For each node: its heaviest body.  */
    uint64_t *entries;             /* For each node.  */
    size_t *first_arc;             /* For each node, and one more.  */
};

/* An estimate of the code as it will be emitted, from the counts before the main inliner.  */
void calls_estimate(struct calls *calls, const struct profile *profile);

/* The code as it was emitted for a refining round.  EARLY supplies the indirect calls.  */
void calls_as_emitted(struct calls *calls, const struct profile *profile,
                      const struct calls *early);

void calls_free(struct calls *calls);

#endif
