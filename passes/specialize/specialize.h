/* Choosing the functions to clone for the usual values of their arguments.  */
#ifndef ARCPROF_PASSES_SPECIALIZE_SPECIALIZE_H
#define ARCPROF_PASSES_SPECIALIZE_SPECIALIZE_H

#include "passes/cost-model.h"
#include "profdb/graph/graph.h"
#include "profdb/profile/record.h"
#include "profdb/profile/values.h"

enum {
    BINDING_LIMIT = 2
};

struct binding {
    const struct value_site *site;
    uint64_t value;
};

struct specialization {
    unsigned n_bindings; /* 0 if no argument has a usual value.  */
    struct binding bindings[BINDING_LIMIT];
    double share;                 /* Of the calls, at least.  */
    struct cost_benefit estimate; /* Its index is the function's.  */
    const char *refusal;          /* Null if the clone is to be made.  */
};

/* Fills a decision for each of FUNCTIONS, which share one budget.  */
void choose_specializations(const struct record *const *functions, size_t n_functions,
                            uint64_t profile_weight, struct specialization *decisions);

/* Divides the counts of GRAPH between a clone that gets SHARE of the calls and the original.  The
   clone never takes the arcs marked in DEAD.  Sets the clone's share of each block and arc.  */
void divide_counts(const struct graph *graph, double share, const bool *dead, double *block_shares,
                   double *arc_shares);

#endif
