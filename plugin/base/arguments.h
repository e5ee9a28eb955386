/* The arguments that this compile gave the plugin.  */
#ifndef ARCPROF_PLUGIN_BASE_ARGUMENTS_H
#define ARCPROF_PLUGIN_BASE_ARGUMENTS_H

#include "plugin/base/gcc.h"

extern "C" {
#include "plugin/base/options.h"
#include "profdb/graph/graph.h"
#include "profdb/graph/trace-selection.h"
#include "profdb/order/call-order.h"
}

const char *const plugin_name = "arcprof";

extern struct options arguments;

/* DISABLE_NAMES are those that disable= takes, and end with a null.  */
void parse_arguments(const plugin_name_args *plugin, const char *const *disable_names);

bool was_given(opt_code option);

/* NAME must be one of those.  */
bool is_disabled(const char *name);

#endif
