/* Finding out, when a module is loaded, whether it is bound to itself.  */
#ifndef ARCPROF_PASSES_BIND_CHECKS_GCC_H
#define ARCPROF_PASSES_BIND_CHECKS_GCC_H

#include "plugin/base/gcc.h"

/* Has the module be bound only if the name of NODE leads to the module's own definition.  */
void check_binding_of(cgraph_node *node);
/* Has whatever calls FUNCTION keep that check from --gc-sections.  */
void keep_check_with_callers(cgraph_node *function, cgraph_node *checked);

/* Without LTO, a unit reaches another's definition of NAME by a hidden *direct name*, NAME.direct.
   These give NODE one, and find that of a NODE which is only declared.  */
void offer_direct_name(cgraph_node *node);
cgraph_node *direct_name_of(cgraph_node *node);

/* The pass that has a function keep the checks of its callees from --gc-sections.  */
bool keeps_checks();
unsigned keep_checks();

void register_binding_callbacks();

#endif
