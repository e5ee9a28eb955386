/* The counters of the current function's arcs: where they go, and their code.  */
#ifndef ARCPROF_PLUGIN_INSTRUMENT_ARC_COUNTERS_H
#define ARCPROF_PLUGIN_INSTRUMENT_ARC_COUNTERS_H

#include "plugin/instrument/returns.h"
#include "plugin/record/flow.h"

extern "C" {
#include "plugin/base/options.h"
#include "profdb/counters/placement.h"
#include "profdb/graph/graph.h"
#include "profdb/profile/record.h"
}

/* Opens the blocks that control may leave part-way.  Returns, for each block, whether it follows a
   tail call, which code in it would spoil.  */
std::vector<bool> open_blocks(struct graph *graph, const flow_map &map, return_analysis &returns);

/* Does that, and chooses the counters of MODE_ARC or MODE_NODE.  */
void plan_function(struct plan *plan, struct graph *graph, const flow_map &map,
                   return_analysis &returns, counting_mode mode);

/* Has CODE run whenever control takes LINK (network.h), once gsi_commit_edge_inserts is called.  */
location_kind insert_on_link(gimple_seq code, const struct graph &graph,
                             const struct adjacency &adjacency, const flow_map &map, uint32_t link);

/* They are the elements of COUNTERS from FIRST on.  */
void insert_counters(const struct record &record, const flow_map &map, const struct plan &plan,
                     tree counters, unsigned first);

#endif
