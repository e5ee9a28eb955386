/* The counters of the current function's arcs: where they go, and their code.  */
#ifndef ARCPROF_ARC_COUNTERS_H
#define ARCPROF_ARC_COUNTERS_H

#include "plugin/flow.h"
#include "plugin/returns.h"

/* Gives GRAPH the frequencies to expect.  EARLIER, if not null, has measured ones.  */
void weigh(struct graph *graph, const flow_map &map, const struct graph *earlier);

/* Opens the blocks that control may leave part-way, and chooses the counters.  */
void plan_function(struct plan *plan, struct graph *graph, const flow_map &map,
                   return_analysis &returns);

/* They are the elements of COUNTERS from FIRST on.  */
void insert_counters(const struct record &record, const flow_map &map, const struct plan &plan,
                     tree counters, unsigned first);

#endif
