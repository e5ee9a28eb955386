/* The unit with its profile, as the optimising passes see it.  */
#ifndef ARCPROF_PLUGIN_USE_USE_H
#define ARCPROF_PLUGIN_USE_USE_H

#include "plugin/record/sites.h"

extern "C" {
#include "profdb/profile/record.h"
#include "profdb/store/manifest.h"
}

struct trained_function {
    cgraph_node *node;
    struct record *record;        /* Of the function as it is now, with any counts and values.  */
    std::vector<live_site> sites; /* Parallel to the record's.  */
};

struct trained_unit {
    std::vector<trained_function> functions;
    std::map<uint64_t, cgraph_node *> by_identity; /* Every function that the unit defines.  */
    struct manifest manifest = {};
};

/* The function with this identity, if the unit may test for it and call it directly; else null. */
static inline cgraph_node *find_target(const trained_unit &unit, uint64_t identity)
{
    auto found = unit.by_identity.find(identity);
    return found != unit.by_identity.end() && can_point_to(found->second) ? found->second : nullptr;
}

/* Gives GCC the counts, if there is a profile, and then calls TRANSFORM.  */
unsigned optimise_unit(void (*transform)(trained_unit &));

#endif
