/* Putting the binaries' remarks on the lines of the source as it is now.  */
#ifndef ARCPROF_TOOL_REPORT_REMARKS_H
#define ARCPROF_TOOL_REPORT_REMARKS_H

#include "profdb/tool/binaries.h"
#include "profdb/tool/view/call-sites.h"
#include "profdb/tool/view/listing.h"

struct placed_remark {
    struct remark said;
    struct listed_line at;
    /* Each may be NO_FUNCTION.  The first is not that of the line if the code was inlined.  */
    size_t compiled, callee;
};

struct placed_remarks {
    size_t count;
    struct placed_remark *items;
};

struct placed_remarks place_remarks(const struct binaries *binaries, const struct listing *listing,
                                    const struct call_sites *calls);
void placed_remarks_free(struct placed_remarks *remarks);

#endif
