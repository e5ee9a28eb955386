/* cold=speed: code that training never ran is optimised as at -O2, but placed as cold.  */
#ifndef ARCPROF_UNTRAINED_H
#define ARCPROF_UNTRAINED_H

#include "plugin/plugin.h"

/* Gives the current function's untrained blocks their token counts.  */
void lift_untrained_blocks();

/* Marks those of NEVER_RUN for the cold section that no code with a chance of running calls.  */
void mark_untrained_functions(const std::vector<cgraph_node *> &never_run);

#endif
