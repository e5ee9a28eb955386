/* Inline code for memcpy and its kin, over a range of short sizes.  */
#ifndef ARCPROF_PASSES_PROMOTE_SHORT_BLOCKS_GCC_H
#define ARCPROF_PASSES_PROMOTE_SHORT_BLOCKS_GCC_H

#include "plugin/base/gcc.h"

extern "C" {
#include "passes/promote/short-blocks.h"
}

/* In bytes; 0 if CALL can have no such code.  */
unsigned widest_piece(gimple *call);

void add_short_form(gimple *call, const short_form &form, profile_probability holds);

void register_piece_callbacks();

#endif
