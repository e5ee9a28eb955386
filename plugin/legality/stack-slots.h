/* Keeping two live variables out of one stack slot.  */
#ifndef ARCPROF_PLUGIN_LEGALITY_STACK_SLOTS_H
#define ARCPROF_PLUGIN_LEGALITY_STACK_SLOTS_H

/* The pass, just before expansion.  */
bool shares_stack_slots();
unsigned mention_live_variables();

#endif
