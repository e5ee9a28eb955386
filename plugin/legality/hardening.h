/* Checks that belong to one function, and are lost when it is inlined or its parameters change.  */
#ifndef ARCPROF_PLUGIN_LEGALITY_HARDENING_H
#define ARCPROF_PLUGIN_LEGALITY_HARDENING_H

#include "plugin/base/gcc.h"

/* Whether its declaration gives _FORTIFY_SOURCE the size of an object.  */
bool declares_object_size(tree decl);
/* Keeps GCC from cloning or splitting the current function, if it does.  */
void keep_object_sizes();

/* If so, it is inlined no further than with no profile.  */
bool has_own_hardening(const cgraph_node *node);

#endif
