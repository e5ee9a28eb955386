/* The pass that gives calls, sizes and divisors a faster form for their usual values.  */
#ifndef ARCPROF_PASSES_PROMOTE_PROMOTE_GCC_H
#define ARCPROF_PASSES_PROMOTE_PROMOTE_GCC_H

#include "plugin/use/use.h"

void promote_values(trained_unit &unit);

#endif
