/* Flow inference: the consistent counts that lie closest to doubtful or partial ones.  */
#ifndef ARCPROF_INFER_H
#define ARCPROF_INFER_H

#include "profdb/graph/graph.h"

/* How much it costs to move a count away from the value that it has on entry.  */
enum trust {
    TRUST_NONE,     /* Unknown: the value is ignored.  */
    TRUST_GUESSED,  /* From static estimates.  */
    TRUST_LIKELY,   /* From another version of the code, or from samples.  */
    TRUST_MEASURED, /* From a counter.  */
};

struct evidence {
    const uint8_t *block_trust; /* enum trust, for each block.  */
    const uint8_t *arc_trust;   /* enum trust, for each arc.  */
    /* Whether frames may have been cut off, or joined part-way, anywhere: by a kill, a live
       read or a pause.  Then every block may leak, though open ones do so more readily.
       Otherwise only open blocks may, and blocks from which the exit cannot be reached.  */
    bool cut_frames;
};

/* Rewrites every count of GRAPH so that the rule in graph.h holds, with the entry block's count
   equal to that of arc 0 and the exit's to its inflow.  */
void infer_flow(struct graph *graph, const struct evidence *evidence);

#endif
