/* Trace selection: the paths that control mostly follows through a function.  */
#ifndef ARCPROF_GRAPH_TRACE_SELECTION_H
#define ARCPROF_GRAPH_TRACE_SELECTION_H

#include "profdb/graph/graph.h"

/* Percent: the defaults of trace-threshold= and trace-cutoff=.  */
#define TRACE_THRESHOLD 60.0
#define TRACE_CUTOFF 0.001

/* What it takes to extend a trace.  */
struct trace_limits {
    double probability; /* Of the arc, from 0 to 1.  */
    double count;       /* Of the block that it leads to.  */
};

static inline struct trace_limits trace_limits_of(double threshold_percent, double cutoff_percent,
                                                  uint64_t profile_weight)
{
    struct trace_limits limits = {threshold_percent / 100,
                                  cutoff_percent / 100 * (double)profile_weight};
    return limits;
}

/* Trace T is blocks[first[T]] to blocks[first[T+1]-1].  Each block that holds code is in exactly
   one.  The traces come in the order of their seeds, heaviest first.  */
struct traces {
    uint32_t n_traces;
    uint32_t *first, *blocks;
    uint32_t *onward; /* For each block: the arc to the next of its trace, or GRAPH_NONE.  */
};

void traces_select(struct traces *traces, const struct graph *graph, struct trace_limits limits);
void traces_free(struct traces *traces);

/* For each block of TRUTH that branches: how much less often its trace goes on if the traces are
   selected from ESTIMATE, other counts of the same graph, or null for none.  From the heap.  */
uint64_t *traces_lost(const struct graph *truth, const struct graph *estimate);

#endif
