/* The guard on a hot call of an interposable function:

       if (the module is bound to itself) f(x); else f(x);

   The IPA pass then sends the first call to the module's own definition.  */
#ifndef ARCPROF_PASSES_BIND_GUARDS_GCC_H
#define ARCPROF_PASSES_BIND_GUARDS_GCC_H

#include "plugin/base/gcc.h"

enum guard_arm {
    NO_ARM,
    BOUND_ARM,
    GENERAL_ARM
};

/* Only in the IPA passes.  */
guard_arm arm_of(const cgraph_edge *call);

/* Has its guard always take the other arm.  */
void remove_arm(cgraph_edge *call);

/* For a function that runs only once the module is known to be bound to itself.  */
void mark_as_bound(tree decl);

/* Whether calls between units are bound with no help from LTO.  */
bool uses_direct_names();

/* The passes: on the unit, and on each function once inlining is done.  */
bool guards_calls();
unsigned guard_calls();
unsigned fold_guards();

#endif
