/* The passes that specialise functions for the usual values of their arguments.  */
#ifndef ARCPROF_PASSES_SPECIALIZE_SPECIALIZE_GCC_H
#define ARCPROF_PASSES_SPECIALIZE_SPECIALIZE_GCC_H

#include "plugin/use/use.h"

void plan_clones(trained_unit &unit);
void make_planned_clones(trained_unit &unit);

#endif
