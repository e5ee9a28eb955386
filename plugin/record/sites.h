/* Finding a function's value sites.  Both builds do it alike.  */
#ifndef ARCPROF_PLUGIN_RECORD_SITES_H
#define ARCPROF_PLUGIN_RECORD_SITES_H

#include "plugin/record/flow.h"

extern "C" {
#include "profdb/profile/values.h"
}

/* What a site is in GCC's terms.  */
struct live_site {
    gimple *stmt; /* Null for an argument.  */
    tree operand; /* An SSA name.  For a remainder, the divisor.  */
};

/* Fills SITES from the current function.  The result runs parallel to them.  */
std::vector<live_site> find_sites(value_sites *sites, const flow_map &map);

/* Whether a value of TYPE can be profiled and tested for.  */
bool is_value_type(tree type);
/* Whether a pointer could hold NODE, and this unit may test for that and call it directly.  */
bool can_point_to(cgraph_node *node);
/* The part of that which its attributes decide.  */
bool can_call_directly(tree decl);

#endif
