/* Testing whether a module is *bound to itself*: whether the dynamic linker has bound to the
   module's own definitions all the functions that it calls locally.  */
#ifndef ARCPROF_PASSES_BIND_STATE_GCC_H
#define ARCPROF_PASSES_BIND_STATE_GCC_H

#include "plugin/base/gcc.h"

/* The hidden byte that says so, and its values.  The assembly has these numbers too.  */
#define BINDING_STATE "__arcprof_binding"
enum binding_state {
    NOT_YET_KNOWN,
    BOUND,
    INTERPOSED
};

/* Whether the unit has any guard, or the link.  */
bool has_binding_state();

/* It ends in a condition that holds if so.  */
gimple_seq build_binding_test();
bool is_binding_test(const gcond *test);

/* Has NODE start with a jump to VERSION, if so.  The pass takes it from the clones of NODE.  */
void guard_entry(cgraph_node *node, cgraph_node *version);
unsigned settle_entry_guards();

/* Where the entry of DECL jumps to, or null.  */
tree private_version_of(tree decl);

/* The pass that writes that jump.  */
bool has_entry_guard();
unsigned emit_entry_guard();

#endif
