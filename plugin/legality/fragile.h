/* A *fragile* function builds, or means what it does, only as long as it is copied no more than
   without a profile: it asks __builtin_constant_p, calls a function with the error attribute, has
   assembly that defines a symbol or may refuse a constant, or reads its return address.  */
#ifndef ARCPROF_PLUGIN_LEGALITY_FRAGILE_H
#define ARCPROF_PLUGIN_LEGALITY_FRAGILE_H

#include "plugin/base/gcc.h"

bool defines_symbol(gimple *stmt);
bool reads_own_frame(gimple *stmt);
/* Of a label.  */
bool has_address_taken(gimple *stmt);

/* Marks the current function if it is one.  LTO carries the mark to the link.  */
void mark_if_fragile();
/* Counting what has been inlined into it.  */
bool is_fragile(cgraph_node *node);
/* Whether a constant that NODE is given could get to a fragile function.  */
bool reaches_fragile_code(cgraph_node *node);
/* The same for one whose assembly or error call would fail the build, were it copied or given a
   constant.  */
bool reaches_unbuildable_code(cgraph_node *node);
/* Whether it had such a label when it was marked.  */
bool hands_out_labels(cgraph_node *node);

/* Whether a second copy of some assembly in the current function would not assemble.  */
bool defines_symbol_in_assembly();

#endif
