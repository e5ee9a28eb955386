/* The passes round GCC's inliner.  */
#ifndef ARCPROF_PASSES_INLINE_INLINE_GCC_H
#define ARCPROF_PASSES_INLINE_INLINE_GCC_H

/* The gate of all three.  */
bool steers_inlining();

unsigned shield_fragile_callees();
unsigned keep_calls_out_of_line();
unsigned inline_hot_calls();

#endif
