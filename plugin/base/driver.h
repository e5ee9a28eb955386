/* What the command line of GCC's driver says, and the compiler's own does not.  */
#ifndef ARCPROF_PLUGIN_BASE_DRIVER_H
#define ARCPROF_PLUGIN_BASE_DRIVER_H

bool driver_was_given(const char *quoted_option);

/* Whether the code will go into a shared library, and whether it may.  */
bool links_shared_library();
bool may_be_shared();

#endif
