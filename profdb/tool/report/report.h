/* All that a report is made from.  */
#ifndef ARCPROF_TOOL_REPORT_REPORT_H
#define ARCPROF_TOOL_REPORT_REPORT_H

#include "profdb/profile/profile.h"
#include "profdb/store/folder.h"
#include "profdb/tool/function-index.h"
#include "profdb/tool/outcomes.h"
#include "profdb/tool/report/base.h"
#include "profdb/tool/report/remarks.h"
#include "profdb/tool/view/call-sites.h"
#include "profdb/tool/view/listing.h"

struct report {
    const char *title;
    const struct profile *profile;
    struct summary summary;
    struct function_index index;
    struct listing listing;
    struct call_sites calls;
    struct paths warnings;
    struct record_outcome *outcomes; /* Null if no binary was named.  */
    struct placed_remarks remarks;
    const struct base *base; /* May be null.  */
};

/* To standard output.  */
void print_page(const struct report *report);

#endif
