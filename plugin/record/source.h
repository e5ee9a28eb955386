/* What each function of the unit said before GCC lowered it.  */
#ifndef ARCPROF_PLUGIN_RECORD_SOURCE_H
#define ARCPROF_PLUGIN_RECORD_SOURCE_H

#include "plugin/base/gcc.h"

extern "C" {
#include "profdb/profile/record.h"
}

struct source_function {
    std::string name; /* The assembler name.  */
    location_t location;
    struct source source;
    uint32_t passed;              /* A hash of the constants that it only passes on.  */
    std::vector<uint64_t> called; /* The name_hash of those that it calls directly.  */
    struct referents referents;
};

/* By name_hash.  They outlast the functions that early inlining removes.  */
const std::map<uint64_t, source_function> &unit_sources();

/* The name under which calls of DECL are known.  */
std::string recorded_name(tree decl);

/* The function that an inlined scope names as its origin, or null.  */
const source_function *source_of_origin(tree origin);

/* The pass that hashes the current function.  */
unsigned note_source();

#endif
