/* The passes that keep a hot malloc of a small block, and its memset, from becoming calloc.  */
#ifndef ARCPROF_PASSES_STRINGOP_MALLOC_GCC_H
#define ARCPROF_PASSES_STRINGOP_MALLOC_GCC_H

unsigned hide_small_allocations();
unsigned reveal_small_allocations();

#endif
