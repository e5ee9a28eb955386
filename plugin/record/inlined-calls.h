/* Where the calls that were inlined into the current function now start.  */
#ifndef ARCPROF_PLUGIN_RECORD_INLINED_CALLS_H
#define ARCPROF_PLUGIN_RECORD_INLINED_CALLS_H

#include "plugin/record/flow.h"

/* Each call's scope, in the order of the code, with a block of MAP that runs once for each call. */
std::vector<std::pair<tree, uint32_t>> find_inlined_calls(const flow_map &map);

#endif
