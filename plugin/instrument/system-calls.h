/* What the program asks of the kernel that the runtime must know of.  */
#ifndef ARCPROF_PLUGIN_INSTRUMENT_SYSTEM_CALLS_H
#define ARCPROF_PLUGIN_INSTRUMENT_SYSTEM_CALLS_H

/* ARCPROF_UNIT_CONFINES and ARCPROF_UNIT_LOCKS, for the unit.  */
unsigned system_call_flags();

/* Has the current function tell the runtime before it may make a task by clone.  */
void announce_clones();

#endif
