/* From the values of a plan's counters to every count of the graph.  */
#ifndef ARCPROF_COUNTERS_SOLVE_H
#define ARCPROF_COUNTERS_SOLVE_H

#include "profdb/counters/placement.h"
#include "profdb/graph/graph.h"

/* Fills the counts of GRAPH.  Returns false if flow inference had to help, because the values
   leave a choice, or no whole run could have left them.  */
bool solve_counts(struct graph *graph, const struct plan *plan, const uint64_t *values);

#endif
