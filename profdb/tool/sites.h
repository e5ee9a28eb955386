/* Value sites in listings, and the functions that calls and values name.  */
#ifndef ARCPROF_TOOL_SITES_H
#define ARCPROF_TOOL_SITES_H

#include "profdb/tool/tool.h"

struct roster {
    size_t count;
    struct roster_entry {
        uint64_t identity, weight;
        const struct record *record;
    } * entries;
};

/* The caller frees its entries.  */
struct roster roster_of(const struct profile *profile);
/* The heaviest body of this function, or null if it has no record.  */
const struct record *roster_find(const struct roster *roster, uint64_t identity);

/* From the heap.  */
char *value_text(const struct roster *roster, const struct value_site *site, uint64_t value);

/* A line for each site whose commonest value has LEAST_SHARE, after PREFIX.  */
void print_sites(const struct roster *roster, const struct record *record, const char *prefix,
                 double least_share);
void json_put_sites(json_object *function, const struct roster *roster,
                    const struct record *record);

#endif
