/* Direct calls to the targets in other units, for the Linux kernel, which has retpolines and no
 * LTO.  */
#ifndef ARCPROF_PASSES_PROMOTE_FAR_TARGETS_GCC_H
#define ARCPROF_PASSES_PROMOTE_FAR_TARGETS_GCC_H

#include "plugin/use/use.h"

/* Lets other units call those of UNIT's functions that may be usual targets.  */
void offer_far_targets(const trained_unit &unit);

/* A declaration of the function with that identity, for CALL.  Its address is null if no unit
   offers it.  */
cgraph_node *far_target(uint64_t identity, const gcall *call);

#endif
