/* Hot/cold splitting: which blocks leave a function for a section of their own.  */
#ifndef ARCPROF_PASSES_SPLIT_SPLIT_H
#define ARCPROF_PASSES_SPLIT_SPLIT_H

#include "profdb/graph/graph.h"

/* Sets COLD for each block.  Every other block can be reached from the entry without a cold one,
   if it can be reached at all.  */
void split_choose(const struct graph *graph, uint64_t profile_weight, bool *cold);

#endif
