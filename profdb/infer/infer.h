/* Flow inference: the consistent counts that lie closest to doubtful or partial ones.  */
#ifndef ARCPROF_INFER_INFER_H
#define ARCPROF_INFER_INFER_H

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
       Otherwise only open blocks may, and control may stop in blocks that cannot reach the
       exit.  */
    bool cut_frames;
};

/* Rewrites every count of GRAPH so that the rule in graph.h holds, with the entry block's count
   equal to that of arc 0 and the exit's to its inflow.  Every block with a count can then be
   reached, along arcs with counts, from the entry or from a leak.

   Known counts that already satisfy all this do not change.  Otherwise a new leak is the last
   resort but one: only moving a measured count costs more, and arc 0 most of all.  */
void infer_flow(struct graph *graph, const struct evidence *evidence);

/* How often control came to a block, and left it, by no arc.  */
struct block_leaks {
    uint64_t arrivals, departures;
};

struct flow_hints {
    /* For each block: the leaks to expect, whatever its flags.  No others are then read from the
       differences between counts.  */
    const struct block_leaks *leaks;
    /* For each arc that is guessed or likely: a part of its count which it keeps against all
       other such counts, though not at the price of a leak.  */
    const uint64_t *floors;
};

/* The same, for a caller that knows more.  Either hint may be null.  */
void infer_flow_with_hints(struct graph *graph, const struct evidence *evidence,
                           const struct flow_hints *hints);

#endif
