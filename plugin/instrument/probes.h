/* mode=probe: each block gives its token to the runtime, which turns the trace into arc counts.  */
#ifndef ARCPROF_PLUGIN_INSTRUMENT_PROBES_H
#define ARCPROF_PLUGIN_INSTRUMENT_PROBES_H

#include "plugin/instrument/returns.h"
#include "plugin/record/flow.h"

extern "C" {
#include "profdb/counters/placement.h"
#include "profdb/graph/graph.h"
}

/* For the functions of one unit.  */
class prober
{
  public:
    /* Like plan_function.  The function's counters are those of the unit from FIRST on.  */
    void plan(struct plan *plan, struct graph *graph, const flow_map &map, return_analysis &returns,
              unsigned first);

    /* Once all are planned.  */
    void define();

    /* For each function, in the order in which they were planned.  */
    void insert(const struct graph &graph, const flow_map &map, tree counters);

  private:
    struct function_probes {
        std::vector<bool> after_tail_call; /* For each block.  */
        std::vector<uint32_t> ways;        /* For each block: its place in the table.  */
        std::vector<uint32_t> counters;    /* For each link, or GRAPH_NONE.  */
    };

    std::vector<function_probes> m_functions;
    size_t m_n_inserted = 0;
    std::vector<uint32_t> m_ways;
    tree m_table = NULL_TREE;
};

#endif
