/* The pass that orders a function's blocks.  */
#ifndef ARCPROF_PASSES_LAYOUT_LAYOUT_GCC_H
#define ARCPROF_PASSES_LAYOUT_LAYOUT_GCC_H

bool lays_out_blocks();
unsigned lay_out_blocks();

#endif
