/* Which functions the current one may name, where its source has only a pointer.  */
#ifndef ARCPROF_PLUGIN_LEGALITY_TARGETS_H
#define ARCPROF_PLUGIN_LEGALITY_TARGETS_H

#include "plugin/base/gcc.h"

/* Null if it may.  */
const char *obstacle_to_promoting(cgraph_node *target);

#endif
