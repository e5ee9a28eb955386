#include "profdb/tool/unprofiled.h"

#include "profdb/base/compare.h"
#include "profdb/store/remarks.h"

#include <libiberty.h>
#include <math.h>
#include <stdlib.h>

static int by_size(const void *left, const void *right)
{
    const struct unprofiled_function *a = left, *b = right;
    return a->size != b->size ? ORDER(b->size, a->size) : ORDER(a->key, b->key);
}

static void find_names(struct unprofiled *found, const struct binaries *binaries)
{
    struct reader reader = reader_of(binaries->remarks.data, binaries->remarks.size);
    for (struct remark remark; next_remark(&reader, &remark); free(remark.text)) {
        struct unprofiled_function *function =
            bsearch(&remark.key, found->functions, found->count, sizeof *function, by_first_word);
        size_t length = strlen(UNPROFILED_REMARK);
        if (function && !function->name && strncmp(remark.text, UNPROFILED_REMARK, length) == 0)
            function->name = xstrdup(remark.text + length);
    }
}

struct unprofiled find_unprofiled(const struct binaries *binaries)
{
    const struct manifest *manifest = &binaries->manifest;
    struct unprofiled_function *all = XNEWVEC(struct unprofiled_function, manifest->n_entries);
    size_t count = 0;
    for (size_t i = 0; i < manifest->n_entries; i++)
        if (manifest->entries[i].kind == MANIFEST_UNPROFILED)
            all[count++] = (struct unprofiled_function){
                manifest->entries[i].record,
                (uint64_t)lround(manifest->entries[i].recovered * GREATEST_UNPROFILED_SIZE), NULL};
    /* Several units may have a copy of an inline function.  */
    qsort(all, count, sizeof *all, by_first_word);
    struct unprofiled found = {0, all};
    for (size_t i = 0; i < count; i++)
        if (!found.count || all[i].key != all[found.count - 1].key)
            all[found.count++] = all[i];
    find_names(&found, binaries);
    qsort(all, found.count, sizeof *all, by_size);
    return found;
}

void unprofiled_free(struct unprofiled *unprofiled)
{
    for (size_t i = 0; i < unprofiled->count; i++)
        free(unprofiled->functions[i].name);
    free(unprofiled->functions);
}
