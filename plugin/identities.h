/* Telling the runtime which function an address belongs to.  */
#ifndef ARCPROF_IDENTITIES_H
#define ARCPROF_IDENTITIES_H

#include "plugin/plugin.h"

/* Without this, a function is known by its name alone.  */
void note_identity(cgraph_node *node, uint64_t identity);

#endif
