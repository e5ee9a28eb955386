/* GCC takes a function's call of its own name to reach itself, even if it could be interposed, and
   may make a loop of it.  So a call must not become one, or cease to be, because of a profile.  */
#ifndef ARCPROF_PLUGIN_LEGALITY_RECURSION_H
#define ARCPROF_PLUGIN_LEGALITY_RECURSION_H

/* Sends such calls to a local name, before they can move to a clone or a part.  */
void bind_recursive_calls();

/* Once inlining is decided: finds the functions to which it brings such calls.  */
unsigned find_calls_back();
bool is_called_back();
/* Once it is done: hides from GCC whom they call.  */
unsigned disguise_calls_back();

#endif
