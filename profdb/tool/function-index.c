#include "profdb/tool/function-index.h"

#include "profdb/base/compare.h"
#include "profdb/graph/graph.h"

#include <libiberty.h>
#include <stdlib.h>

static int by_identity(const void *left, const void *right)
{
    const struct indexed_function *a = left, *b = right;
    return ORDER(a->identity, b->identity);
}

static int heaviest_first(const void *left, const void *right)
{
    const struct indexed_function *a = left, *b = right;
    int order = by_identity(a, b);
    order = order ? order : ORDER(b->weight, a->weight);
    return order ? order : ORDER(a->record, b->record);
}

struct function_index function_index_of(const struct profile *profile)
{
    struct indexed_function *entries = XNEWVEC(struct indexed_function, profile->n_records);
    for (size_t i = 0; i < profile->n_records; i++) {
        const struct record *record = &profile->records[i];
        entries[i] = (struct indexed_function){function_identity(record->name, record->unit),
                                               graph_weight(&record->graph), record};
    }
    qsort(entries, profile->n_records, sizeof *entries, heaviest_first);
    struct function_index index = {0, entries};
    for (size_t i = 0; i < profile->n_records; i++)
        if (i == 0 || entries[i].identity != entries[index.count - 1].identity)
            entries[index.count++] = entries[i];
    return index;
}

const struct record *function_index_find(const struct function_index *index, uint64_t identity)
{
    struct indexed_function key = {.identity = identity};
    const struct indexed_function *found =
        bsearch(&key, index->entries, index->count, sizeof key, by_identity);
    return found ? found->record : NULL;
}
