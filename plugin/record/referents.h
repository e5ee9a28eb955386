/* What a C++ function refers to that its source checksum leaves out.  */
#ifndef ARCPROF_PLUGIN_RECORD_REFERENTS_H
#define ARCPROF_PLUGIN_RECORD_REFERENTS_H

#include "plugin/base/gcc.h"

extern "C" {
#include "profdb/profile/record.h"
}

/* STATEMENTS are as the gimplifier left them.  */
referents find_referents(const std::vector<gimple *> &statements);

/* The order of the addends does not matter.  */
inline void add_referents(referents *sum, referents addend)
{
    sum->names += addend.names;
    sum->places += addend.places;
}

#endif
