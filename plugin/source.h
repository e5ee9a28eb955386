/* What each function of the unit said before GCC lowered it.  */
#ifndef ARCPROF_SOURCE_H
#define ARCPROF_SOURCE_H

#include "plugin/plugin.h"

struct source_function {
    std::string name; /* The assembler name.  */
    location_t location;
    struct source source;
};

/* By name_hash.  They outlast the functions that early inlining removes.  */
const std::map<uint64_t, source_function> &unit_sources();

/* The function that an inlined scope names as its origin, or null.  */
const source_function *source_of_origin(tree origin);

#endif
