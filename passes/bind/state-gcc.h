/* Finding out, at run time, whether a module is *bound to itself*: whether the dynamic linker has
   bound to the module's own definitions all the functions that it calls locally.  */
#ifndef ARCPROF_PASSES_BIND_STATE_GCC_H
#define ARCPROF_PASSES_BIND_STATE_GCC_H

#include "plugin/base/gcc.h"

/* Whether the unit has any guard, or the link.  */
bool has_binding_state();

/* It ends in a condition that holds if so.  */
gimple_seq build_binding_test();
bool is_binding_test(const gcond *test);

/* Counts NODE, which is interposable, among those functions.  */
void check_binding_of(cgraph_node *node);

/* Has NODE start with a jump to VERSION, if so.  Unless IS_NEEDED, that is only if VERSION outlasts
   inlining anyway, which the pass settles.  */
void guard_entry(cgraph_node *node, cgraph_node *version, bool is_needed);
unsigned settle_entry_guards();

/* The pass that writes that jump.  */
bool has_entry_guard();
unsigned emit_entry_guard();

void register_binding_callbacks();

#endif
