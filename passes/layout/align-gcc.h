/* The pass that chooses which blocks and functions are aligned.  */
#ifndef ARCPROF_PASSES_LAYOUT_ALIGN_GCC_H
#define ARCPROF_PASSES_LAYOUT_ALIGN_GCC_H

bool chooses_alignment();
unsigned hide_blocks_not_to_align();

/* The gate of the pass by which newer versions of GCC pad small loops.  */
bool aligns_tight_loops(bool would_run, bool ours_runs);

#endif
