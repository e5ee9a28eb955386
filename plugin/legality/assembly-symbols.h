/* Reading inline assembly for the symbols that it defines.  */
#ifndef ARCPROF_PLUGIN_LEGALITY_ASSEMBLY_SYMBOLS_H
#define ARCPROF_PLUGIN_LEGALITY_ASSEMBLY_SYMBOLS_H

#include <stdbool.h>

/* Whether a second copy of the template TEXT might not assemble.  */
bool may_define_symbol(const char *text);

#endif
