/* Timing the plain build against the optimised one.  */
#ifndef ARCPROF_TOOL_OPTIMIZE_COMPARE_H
#define ARCPROF_TOOL_OPTIMIZE_COMPARE_H

#include "profdb/store/folder.h"
#include "profdb/tool/optimize/workspace.h"

/* Times COMMAND with the plain and the optimised PRODUCTS in turn, and leaves the latter in place.
   ROUNDS may be 0 for a suitable number.  Returns false if the command failed.  */
bool compare_builds(const struct workspace *workspace, const struct paths *products,
                    const char *command, uint64_t rounds);

#endif
