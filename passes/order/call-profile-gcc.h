/* The weighted call graph that lld orders functions by.  */
#ifndef ARCPROF_PASSES_ORDER_CALL_PROFILE_GCC_H
#define ARCPROF_PASSES_ORDER_CALL_PROFILE_GCC_H

#include "plugin/use/use.h"

/* The pass that notes the targets of indirect calls.  */
void start_call_profile(trained_unit &unit);

/* Adds the calls of the current function, in its final form.  */
void note_calls_for_lld();

#endif
