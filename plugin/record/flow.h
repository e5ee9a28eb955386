/* GCC's control-flow graph as a plain one (profdb/graph/graph.h).  */
#ifndef ARCPROF_PLUGIN_RECORD_FLOW_H
#define ARCPROF_PLUGIN_RECORD_FLOW_H

#include "plugin/base/gcc.h"

extern "C" {
#include "profdb/profile/record.h"
}

/* What each block and arc of the plain graph is in GCC's.  */
struct flow_map {
    std::vector<basic_block> blocks;
    std::vector<edge> arcs;

    /* By GCC's index of a block: its place in BLOCKS, or GRAPH_NONE.  */
    std::vector<uint32_t> block_numbers() const;
};

/* Fills RECORD's graph from the current function, and before the main inliner its inlinees.  No
   block is marked as open at its end, and all counts are zero.  */
void read_flow(struct record *record, flow_map *map);

/* Of how VALUE is computed, as for a test's shape.  */
uint64_t hash_expression(tree value);

#endif
