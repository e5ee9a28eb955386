/* What follows from an argument: the statements that would change if it were a constant.  */
#ifndef ARCPROF_SLICES_H
#define ARCPROF_SLICES_H

#include "plugin/plugin.h"

struct slice {
    std::vector<std::pair<gimple *, role>> uses;
    /* The names that would be constants, each after those that it is computed from.  */
    std::vector<tree> constants;
};

/* ENTRY_VALUES are the SSA names that parameters have on entry.  */
slice slice_from(const std::vector<tree> &entry_values);

/* The position of the size among the arguments of memcpy or its kin; else -1.  */
int size_position(const gimple *stmt);
/* Whether STMT divides integers, or takes their remainder.  */
bool is_division(const gimple *stmt);

#endif
