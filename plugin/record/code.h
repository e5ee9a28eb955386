/* What a record says of a function's code, so that the tool can weigh it as the passes do.  */
#ifndef ARCPROF_PLUGIN_RECORD_CODE_H
#define ARCPROF_PLUGIN_RECORD_CODE_H

#include "plugin/record/flow.h"

extern "C" {
#include "profdb/profile/record.h"
}

/* Fills in the current function's calls and traits.  DIGEST is the unit's.  */
void describe_code(struct record *record, const flow_map &map, uint64_t digest);

/* Only its direct calls.  */
void list_calls(struct record *record, const flow_map &map, uint64_t digest);

/* What STMT is listed as calling, or 0.  */
uint64_t callee_identity(const gimple *stmt, uint64_t digest);

#endif
