/* Finding the record of the function that a call or a value names.  */
#ifndef ARCPROF_TOOL_FUNCTION_INDEX_H
#define ARCPROF_TOOL_FUNCTION_INDEX_H

#include "profdb/profile/profile.h"
#include "profdb/profile/record.h"

struct function_index {
    size_t count;
    struct indexed_function {
        uint64_t identity, weight;
        const struct record *record;
    } * entries;
};

/* The caller frees its entries.  */
struct function_index function_index_of(const struct profile *profile);
/* The heaviest body of this function, or null if it has no record.  */
const struct record *function_index_find(const struct function_index *index, uint64_t identity);

#endif
