/* What follows from an argument: the statements that would change if it were a constant.  */
#ifndef ARCPROF_PLUGIN_RECORD_SLICES_H
#define ARCPROF_PLUGIN_RECORD_SLICES_H

#include "plugin/base/gcc.h"

extern "C" {
#include "profdb/profile/values.h"
}

struct slice {
    std::vector<std::pair<gimple *, role>> uses;
    /* The names that would be constants, each after those that it is computed from.  */
    std::vector<tree> constants;
};

/* ENTRY_VALUES are the SSA names that parameters have on entry.  */
slice slice_from(const std::vector<tree> &entry_values);

#endif
