/* The formats of arcprof export, a file for each.  They write to standard output.  */
#ifndef ARCPROF_TOOL_VIEW_EXPORT_H
#define ARCPROF_TOOL_VIEW_EXPORT_H

#include "profdb/profile/profile.h"
#include "profdb/tool/output.h"
#include "profdb/tool/view/sources.h"

void export_lcov(const struct profile *profile, struct sources *sources);
void export_callgrind(const struct profile *profile, struct sources *sources);
void export_pprof(const struct profile *profile, struct sources *sources);
/* The TOP heaviest functions, or the hot ones if that is 0.  */
void export_call_graph(const struct profile *profile, uint64_t top);
void export_flow_graphs(const struct profile *profile, const struct ranked *chosen, size_t count);

#endif
