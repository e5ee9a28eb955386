/* Keeping the inliner from seeing counters, so that a training build inlines what a plain one does.
 */
#ifndef ARCPROF_PLUGIN_INSTRUMENT_INLINING_H
#define ARCPROF_PLUGIN_INSTRUMENT_INLINING_H

/* Once the current function has its counters.  */
void note_size_of_counting();

/* A pass on the call graph.  */
unsigned discount_counting();

#endif
