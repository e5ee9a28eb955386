/* The pass that gives an interpreter's hot handlers their own dispatch.  */
#ifndef ARCPROF_PASSES_DISPATCH_DISPATCH_GCC_H
#define ARCPROF_PASSES_DISPATCH_DISPATCH_GCC_H

bool threads_dispatches();
unsigned thread_dispatches();

#endif
