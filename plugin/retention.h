/* Keeping the sections that the runtime finds only by their bounds.  */
#ifndef ARCPROF_RETENTION_H
#define ARCPROF_RETENTION_H

#include "plugin/plugin.h"

/* Before DECL is finalised.  Nothing refers to it, yet neither GCC nor a linker may drop it.  */
void retain_variable(tree decl);
/* Once the unit is done.  Keeps the sections that these symbols of its assembly lie in.  */
void retain_sections_of(const std::vector<const char *> &symbols);

#endif
