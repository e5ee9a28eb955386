/* Finding a thread's delta (runtime/runtime.h), as seldom as is exact.  */
#ifndef ARCPROF_PLUGIN_INSTRUMENT_DELTAS_H
#define ARCPROF_PLUGIN_INSTRUMENT_DELTAS_H

#include "plugin/base/gcc.h"

/* Sets the variable BASE to this thread's copy of COUNTERS, plus 1, wherever the current function
   may come to a statement in USES without it.  */
void define_base(tree base, tree counters, hash_set<gimple *> &uses);

/* Notes whether calls of the current function leave the delta as it was.  */
void note_effect_on_delta();

void register_delta_callbacks();

#endif
