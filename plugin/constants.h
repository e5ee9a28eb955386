/* The large integers that a unit's source hands on.  A profile may hold these, as the program shows
   them anyway.  */
#ifndef ARCPROF_CONSTANTS_H
#define ARCPROF_CONSTANTS_H

#include "plugin/gcc.h"

/* Extended to 64 bits, as samples are.  */
std::set<uint64_t> source_constants();

#endif
