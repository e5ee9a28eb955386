/* Telling the runtime which function an address belongs to.  */
#ifndef ARCPROF_PLUGIN_INSTRUMENT_IDENTITIES_H
#define ARCPROF_PLUGIN_INSTRUMENT_IDENTITIES_H

#include "plugin/base/gcc.h"

/* Without this, a function is known by its name alone.  */
void note_identity(cgraph_node *node, uint64_t identity);

/* Those of functions, in the current one.  */
void note_taken_addresses();
void register_identity_callbacks();

#endif
