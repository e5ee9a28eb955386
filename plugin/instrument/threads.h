/* The pass that gives each thread its own counters.  */
#ifndef ARCPROF_PLUGIN_INSTRUMENT_THREADS_H
#define ARCPROF_PLUGIN_INSTRUMENT_THREADS_H

unsigned count_per_thread();

#endif
