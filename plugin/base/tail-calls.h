/* Calls that GCC may turn into jumps.  A counter after one would make it a call again, and a
   program that relies on the jump would overflow its stack.  So such a call counts as its
   function's return, whatever the callee then does.  */
#ifndef ARCPROF_PLUGIN_BASE_TAIL_CALLS_H
#define ARCPROF_PLUGIN_BASE_TAIL_CALLS_H

#include "plugin/base/gcc.h"

/* The call in BB, of the current function, after which that only returns; or null.  */
gcall *find_tail_call(basic_block bb);

/* It has the attribute musttail.  */
bool must_be_tail_call(gimple *stmt);

#endif
