/* The refining round, which both counts and uses counts.  */
#ifndef ARCPROF_PLUGIN_REFINE_H
#define ARCPROF_PLUGIN_REFINE_H

/* Gives the current function counters, or applies their late counts.  */
unsigned refine_function();
/* Writes its late record, once the size of its code is known.  */
unsigned describe_refined_function();

void register_refining_callbacks();

#endif
