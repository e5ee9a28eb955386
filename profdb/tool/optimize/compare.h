/* Timing the plain build against the optimised one.  */
#ifndef ARCPROF_TOOL_OPTIMIZE_COMPARE_H
#define ARCPROF_TOOL_OPTIMIZE_COMPARE_H

#include "profdb/tool/optimize/timing.h"

/* Times the plain and the optimised PRODUCTS in turn, and leaves the latter in place.  It fills in
   TIMING's products, and its rounds if they are 0; they end as 0 if the command is unfit to be
   timed.  Returns false if it failed.  */
bool compare_builds(struct timing *timing, const struct paths *products);

#endif
