/* Each function's place in the program's order, from the profile to the end of the compile.  */
#ifndef ARCPROF_STANDING_H
#define ARCPROF_STANDING_H

#include "plugin/plugin.h"

/* A standing, for the algorithm in use.  */
struct placement {
    enum region region;
    uint32_t rank;
};

/* Looks up the place of RECORD, and gives it to the current function and to its future clones.  */
void take_standing(const struct record &record);

/* For a function that a refining round did not see run.  */
void take_rare_standing();

/* Whether NODE has one.  */
bool find_standing(const cgraph_node *node, placement *found);

#endif
