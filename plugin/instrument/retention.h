/* Keeping the sections that the runtime finds only by their bounds.  */
#ifndef ARCPROF_PLUGIN_INSTRUMENT_RETENTION_H
#define ARCPROF_PLUGIN_INSTRUMENT_RETENTION_H

#include "plugin/base/gcc.h"

/* Before DECL is finalised.  Nothing refers to it, yet neither GCC nor a linker may drop it.  */
void retain_variable(tree decl);
/* Once the unit is done.  A linker that keeps the section of the symbol FROM then keeps that of TO.
 */
void emit_reference(const char *from, const char *to);

void register_retention_callbacks();

#endif
