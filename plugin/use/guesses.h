/* The probabilities that stale matching takes for a branch that training never saw.  */
#ifndef ARCPROF_PLUGIN_USE_GUESSES_H
#define ARCPROF_PLUGIN_USE_GUESSES_H

#include "plugin/base/gcc.h"

/* From 0 to 1.  It is GCC's guess, unless the form of the test says more.  */
double guessed_probability(edge arc);

#endif
