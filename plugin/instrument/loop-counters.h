/* The pass that counts call-free loops in registers.  */
#ifndef ARCPROF_PLUGIN_INSTRUMENT_LOOP_COUNTERS_H
#define ARCPROF_PLUGIN_INSTRUMENT_LOOP_COUNTERS_H

unsigned count_loops_in_registers();

#endif
