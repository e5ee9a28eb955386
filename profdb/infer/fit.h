/* The likeliest flow through a graph, given noisy observations of some of its blocks.  */
#ifndef ARCPROF_INFER_FIT_H
#define ARCPROF_INFER_FIT_H

#include "profdb/graph/graph.h"

/* What samples say of one block's count.  */
struct observation {
    double count;
    double exposure; /* Samples that a count of 1 would draw; 0 if it cannot be seen at all.  */
    double bias;     /* The relative variance that no number of samples takes away.  */
    double blind;    /* The share of the function's copies in which it cannot be seen.  */
};

/* GRAPH comes with the compiler's estimates, and leaves with consistent counts.  OBSERVATIONS has
   one for each block.  If none has a count, all counts are zero.  */
void fit_flow(struct graph *graph, const struct observation *observations);

#endif
