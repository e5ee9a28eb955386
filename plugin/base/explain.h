/* What the plugin says: its errors, and what the passes decide.  */
#ifndef ARCPROF_PLUGIN_BASE_EXPLAIN_H
#define ARCPROF_PLUGIN_BASE_EXPLAIN_H

#include "plugin/base/gcc.h"

/* Reports a message from the plain C, and ends the compile.  */
[[noreturn]] void fail(const char *message);

/* Say what a pass did, or declined to do, in its dump and under -fopt-info.  What it did to the
   current function, or to DECL, also goes into the object as a remark.  */
void explain_in(tree decl, location_t location, const char *format, ...) ATTRIBUTE_PRINTF_3;
void explain_missed_in(tree decl, location_t location, const char *format, ...) ATTRIBUTE_PRINTF_3;
void explain(location_t location, const char *format, ...) ATTRIBUTE_PRINTF_2;
void explain_missed(location_t location, const char *format, ...) ATTRIBUTE_PRINTF_2;

/* As the source spells it.  */
std::string display_name(tree decl);

#endif
