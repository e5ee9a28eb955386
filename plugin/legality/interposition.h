/* A shared library's call of a function that it exports goes wherever the dynamic linker binds the
   name.  So GCC neither inlines such a function nor relies on anything about it.  */
#ifndef ARCPROF_PLUGIN_LEGALITY_INTERPOSITION_H
#define ARCPROF_PLUGIN_LEGALITY_INTERPOSITION_H

#include "plugin/base/gcc.h"

/* Whether NODE is defined here, and only that keeps GCC from using its body.  */
bool is_interposable(cgraph_node *node);

/* Whether NODE is defined here, and another unit that is linked with this one may call the
   definition by a second name.  */
bool can_have_direct_name(cgraph_node *node);

/* A name for this definition of an interposable function, which nothing can interpose.  */
cgraph_node *local_alias_of(cgraph_node *node);

/* For a copy of one that has no exported name.  */
void mark_as_private_copy(tree decl);
bool is_private_copy(tree decl);

/* Whether CALL reaches such a definition in either way, and so would never be inlined at -O2.  */
bool is_bound_locally(const cgraph_edge *call);

#endif
