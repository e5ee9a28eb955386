/* What a user could do about a pass's refusal.  */
#ifndef ARCPROF_TOOL_REPORT_REMEDIES_H
#define ARCPROF_TOOL_REPORT_REMEDIES_H

#include <stdbool.h>

/* CROSSES_MODULES is whether REMARK is of a call that leaves its executable or library, and
   HAS_PROFILE whether its callee has a record.  Null if there is nothing to say.  */
const char *remedy_for(const char *remark, bool crosses_modules, bool has_profile);

#endif
