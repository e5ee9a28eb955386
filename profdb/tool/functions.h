/* Choosing a profile's functions to show, and their traces.  */
#ifndef ARCPROF_TOOL_FUNCTIONS_H
#define ARCPROF_TOOL_FUNCTIONS_H

#include "profdb/graph/graph.h"
#include "profdb/graph/trace-selection.h"
#include "profdb/profile/profile.h"
#include "profdb/tool/output.h"

#include <json-c/json.h>

/* Those called NAME, or all if that is null; heaviest first, from the heap.  Ends the program if
   the profile from PATH has no such function.  */
struct ranked *choose_functions(const struct profile *profile, const char *path, const char *name,
                                size_t *count);
uint32_t blocks_that_ran(const struct graph *graph);
/* As the plugin would select them, if it had inlined nothing.  */
struct traces usual_traces(const struct graph *graph, const struct summary *summary);
void json_put_traces(json_object *function, const struct graph *graph,
                     const struct summary *summary);

#endif
