/* The large integers that a unit's source hands on.  A profile may hold these, as the program shows
   them anyway.  */
#ifndef ARCPROF_PLUGIN_INSTRUMENT_CONSTANTS_H
#define ARCPROF_PLUGIN_INSTRUMENT_CONSTANTS_H

#include "plugin/base/gcc.h"

/* Extended to 64 bits, as captured values are.  */
std::set<uint64_t> source_constants();

#endif
