/* The current function's graph with the counts that GCC now holds, in GIMPLE or RTL.  */
#ifndef ARCPROF_COUNTED_FLOW_H
#define ARCPROF_COUNTED_FLOW_H

#include "plugin/flow.h"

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

/* Whether FEATURE is on, and the current function has counts for it to work from.  */
bool has_counts_for(feature feature);

/* Of BB's instructions, with every jump short and without inline assembly.  */
uint32_t block_bytes(basic_block bb);
bool is_assembly(const rtx_insn *insn);

/* The line of BB's first statement or instruction that has one, else of the function.  */
location_t block_location(basic_block bb);

#endif
