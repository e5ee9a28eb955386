/* What a record says of a function's code, so that the tool can weigh it as the passes do.  */
#ifndef ARCPROF_CODE_H
#define ARCPROF_CODE_H

#include "plugin/flow.h"

/* Fills in the current function's calls and traits.  DIGEST is the unit's.  */
void describe_code(struct record *record, const flow_map &map, uint64_t digest);

/* Why the current function cannot hand its work to a copy of itself, or null.  */
const char *obstacle_to_cloning();

/* Only its direct calls.  */
void list_calls(struct record *record, const flow_map &map, uint64_t digest);

/* Whether a second copy of this inline assembly might not assemble.  */
static inline bool may_define_symbol(const char *assembly)
{
    return strpbrk(assembly, ":.=");
}

#endif
