/* The pass that sends hot calls past the PLT.  */
#ifndef ARCPROF_PASSES_BIND_PLT_GCC_H
#define ARCPROF_PASSES_BIND_PLT_GCC_H

bool may_use_plt();
unsigned bypass_plt();

#endif
