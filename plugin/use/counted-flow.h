/* The current function's graph with the counts that GCC now holds, in GIMPLE or RTL.  */
#ifndef ARCPROF_PLUGIN_USE_COUNTED_FLOW_H
#define ARCPROF_PLUGIN_USE_COUNTED_FLOW_H

#include "plugin/record/flow.h"

extern "C" {
#include "profdb/graph/graph.h"
}

/* Blocks have only counts.  Arcs that GCC cannot redirect are ARC_UNSPLITTABLE.  */
class counted_flow
{
  public:
    counted_flow();
    ~counted_flow()
    {
        graph_free(&graph);
    }
    counted_flow(const counted_flow &) = delete;

    struct graph graph;
    flow_map map;
};

/* The count, on the profile's scale, if it comes from there; else 0.  */
uint64_t executions(profile_count count);

/* Round a pass of GCC's from which some counts are to be hidden.  All are saved, since GCC goes on
   to zero whatever lies behind a hidden block.  */
void save_counts();
unsigned restore_counts();

/* Whether the current function is optimised, and has counts to work from.  */
bool has_counts();
/* And is not optimised for size: the gate of most passes.  */
bool has_counts_for_speed();

#endif
