/* What the plugin says: its errors, and what the passes decide.  */
#ifndef ARCPROF_PLUGIN_BASE_EXPLAIN_H
#define ARCPROF_PLUGIN_BASE_EXPLAIN_H

#include "plugin/base/gcc.h"

extern "C" {
#include "profdb/store/remarks.h"
}

/* Reports a message from the plain C, and ends the compile.  */
[[noreturn]] void fail(const char *message);

/* Say what a pass did, or declined to do, in its dump and under -fopt-info.  It also goes into the
 * object, as a remark on the current function, on DECL or on CALL.  */
void explain_in(tree decl, location_t location, const char *format, ...) ATTRIBUTE_PRINTF_3;
void explain_missed_in(tree decl, location_t location, const char *format, ...) ATTRIBUTE_PRINTF_3;
void explain(location_t location, const char *format, ...) ATTRIBUTE_PRINTF_2;
void explain_missed(location_t location, const char *format, ...) ATTRIBUTE_PRINTF_2;
void explain_call(const cgraph_edge *call, uint64_t count, remark_kind kind, const char *format,
                  ...) ATTRIBUTE_PRINTF_4;
/* Of COUNT calls that go on through a pointer.  */
void explain_indirect_call(location_t location, uint64_t count, const char *format,
                           ...) ATTRIBUTE_PRINTF_3;

/* As the source spells it.  */
std::string display_name(tree decl);

#endif
