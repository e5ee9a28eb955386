/* Value sites in listings.  */
#ifndef ARCPROF_TOOL_SITES_H
#define ARCPROF_TOOL_SITES_H

#include "profdb/profile/record.h"
#include "profdb/profile/values.h"
#include "profdb/tool/function-index.h"

#include <json-c/json.h>

/* From the heap.  */
char *value_text(const struct function_index *index, const struct value_site *site, uint64_t value);

/* A line for each site whose commonest value has LEAST_SHARE, after PREFIX.  */
void print_sites(const struct function_index *index, const struct record *record,
                 const char *prefix, double least_share);
void json_put_sites(json_object *function, const struct function_index *index,
                    const struct record *record);

#endif
