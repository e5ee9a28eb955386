/* A value that we fix may be wrong for a path that it never takes, and GCC would warn of that.  So
   the code that has such values is silent.  It is always a copy, and the original gives the
   warnings that the source deserves.  */
#ifndef ARCPROF_PLUGIN_LEGALITY_WARNINGS_H
#define ARCPROF_PLUGIN_LEGALITY_WARNINGS_H

#include "plugin/base/gcc.h"

/* A clone is silent as a whole, with all that is inlined into it.  */
void mark_as_clone(tree decl);
bool is_clone(tree decl);
/* So are the functions that GCC has specialised for clones alone.  Once inlining is decided.  */
void silence_clones_of_clones();

/* For a copy within a function that is not.  The fast forms of promoted statements need no mark. */
void silence(gimple *stmt);

void register_warning_callbacks();

#endif
