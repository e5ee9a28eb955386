/* The passes round the register allocator.  */
#ifndef ARCPROF_PASSES_REGISTERS_REGISTERS_GCC_H
#define ARCPROF_PASSES_REGISTERS_REGISTERS_GCC_H

bool helps_allocation();
unsigned prepare_allocation();
unsigned finish_allocation();

#endif
