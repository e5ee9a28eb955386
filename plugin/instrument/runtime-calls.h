/* Calling the runtime from instrumented code.  */
#ifndef ARCPROF_PLUGIN_INSTRUMENT_RUNTIME_CALLS_H
#define ARCPROF_PLUGIN_INSTRUMENT_RUNTIME_CALLS_H

#include "plugin/base/gcc.h"

/* Makes DECL refer to the module's own copy of the runtime.  */
void make_runtime_symbol(tree decl);

/* On x86-64, calls an entry that preserves every register.  OPERANDS and RESULT are 64-bit values.
 */
gimple *build_preserving_call(const char *entry, const std::vector<tree> &operands = {},
                              tree result = NULL_TREE);

/* An ordinary call.  */
gimple *build_runtime_call(const char *name, const std::vector<tree> &operands,
                           tree result = NULL_TREE);

#endif
