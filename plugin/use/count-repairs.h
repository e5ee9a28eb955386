/* The passes that put right what GCC's own do to counts.  */
#ifndef ARCPROF_PLUGIN_USE_COUNT_REPAIRS_H
#define ARCPROF_PLUGIN_USE_COUNT_REPAIRS_H

unsigned cap_counts();
unsigned cap_counts_of_parts();
unsigned weigh_computed_jumps();

#endif
