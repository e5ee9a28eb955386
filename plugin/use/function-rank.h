/* Each function's place in the program's order, from the profile to the end of the compile.  */
#ifndef ARCPROF_PLUGIN_USE_FUNCTION_RANK_H
#define ARCPROF_PLUGIN_USE_FUNCTION_RANK_H

#include "plugin/base/gcc.h"

extern "C" {
#include "profdb/profile/record.h"
#include "profdb/profile/regions.h"
}

/* A ranking, for the algorithm in use.  */
struct function_rank {
    enum region region;
    uint32_t rank;
};

/* Looks up the place of RECORD, and gives it to the current function.  */
void take_rank(const struct record &record);

/* GCC does this itself only for a virtual clone.  */
void share_rank(cgraph_node *clone, const cgraph_node *original);

/* For a function that a refining round did not see run.  */
void take_rare_rank();

/* Whether NODE has one.  */
bool find_rank(const cgraph_node *node, function_rank *found);

#endif
