/* A test at a function's very entry, which hands the whole call to another version of it.  */
#ifndef ARCPROF_PASSES_ENTRY_GUARD_GCC_H
#define ARCPROF_PASSES_ENTRY_GUARD_GCC_H

#include "plugin/base/gcc.h"

/* Has the current function jump to VERSION if the hidden byte STATE is 1.  On x86-64, once its
   instructions are final.  */
void jump_at_entry(const char *state, const char *version);

#endif
