/* The pass that chooses a function's cold part.  */
#ifndef ARCPROF_PASSES_SPLIT_SPLIT_GCC_H
#define ARCPROF_PASSES_SPLIT_SPLIT_GCC_H

bool splits_function();
unsigned hide_cold_blocks();

/* The gate of GCC's pass.  */
bool partitions_function(bool would_run, bool ours_runs);

#endif
