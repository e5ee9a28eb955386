/* The report as JSON, in the parts that the page reads one at a time.  data.js names the fields of
   the rows.  */
#ifndef ARCPROF_TOOL_REPORT_DATA_H
#define ARCPROF_TOOL_REPORT_DATA_H

#include "profdb/tool/report/report.h"

#include <json-c/json.h>

/* overview.c: what the overview needs.  */
json_object *describe_totals(const struct report *report);
json_object *describe_functions(const struct report *report);

/* details.c: the rest.  */
json_object *describe_function(const struct report *report, size_t function);
json_object *describe_calls(const struct report *report);
json_object *describe_remarks(const struct report *report);

json_object *add_row(json_object *array, const uint64_t *numbers, size_t count);
void add_remark(json_object *array, const struct report *report,
                const struct placed_remark *remark);

/* Whether training ran the two in different modules.  */
static inline bool are_in_other_modules(const struct record *a, const struct record *b)
{
    return (a->libraries || b->libraries) && !(a->libraries & b->libraries);
}

#endif
