/* Making a clone of a function for some values of its parameters.  */
#ifndef ARCPROF_PASSES_SPECIALIZE_CLONE_GCC_H
#define ARCPROF_PASSES_SPECIALIZE_CLONE_GCC_H

#include "plugin/use/guided.h"

struct clone_plan {
    cgraph_node *node;
    std::vector<fixed_parameter> fixed;
    double share;         /* Of the calls that reach its guard.  */
    std::string evidence; /* For -fopt-info.  */
};

bool passes_same_values(const gcall *call, const clone_plan &plan);

/* Its guard goes in front of any that the function has.  */
void make_clone(const clone_plan &plan);

#endif
