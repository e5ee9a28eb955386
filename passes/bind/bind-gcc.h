/* The passes that bind a shared library's hot calls to its own functions.  */
#ifndef ARCPROF_PASSES_BIND_BIND_GCC_H
#define ARCPROF_PASSES_BIND_BIND_GCC_H

bool binds_calls();
unsigned bind_calls();

/* For an original that has left its counts to its private version.  */
bool is_fallback();
unsigned forget_counts();

#endif
