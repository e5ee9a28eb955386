/* Choosing the functions to clone for the usual values of their arguments.  */
#ifndef ARCPROF_SPECIALIZE_H
#define ARCPROF_SPECIALIZE_H

#include "passes/worth.h"
#include "profdb/store/record.h"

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
    double share;        /* Of the calls, at least.  */
    struct offer offer;  /* Its index is the function's.  */
    const char *refusal; /* Null if the clone is to be made.  */
};

/* Fills a choice for each of FUNCTIONS, which share one budget.  */
void choose_specializations(const struct record *const *functions, size_t n_functions,
                            uint64_t profile_weight, struct specialization *choices);

/* Divides the counts of GRAPH between a clone that gets SHARE of the calls and the original.  The
   clone never takes the arcs marked in DEAD.  Sets the clone's share of each block and arc.  */
void divide_counts(const struct graph *graph, double share, const bool *dead, double *block_shares,
                   double *arc_shares);

#endif
