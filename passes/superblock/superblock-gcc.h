/* The pass that forms superblocks.  */
#ifndef ARCPROF_PASSES_SUPERBLOCK_SUPERBLOCK_GCC_H
#define ARCPROF_PASSES_SUPERBLOCK_SUPERBLOCK_GCC_H

bool forms_superblocks();
unsigned form_superblocks();

#endif
