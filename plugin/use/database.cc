#include "plugin/use/database.h"

#include "plugin/base/arguments.h"
#include "plugin/base/explain.h"
#include "plugin/base/ir.h"

const database &used_database()
{
    static database opened;
    char *error;
    if (!opened.merged.data && !database_open(&opened, arguments.use, KEEP_LIVE_SNAPSHOT, &error))
        fail(error);
    return opened;
}

uint64_t profile_weight()
{
    return arguments.use ? used_database().merged.summary.weight : 0;
}

uint64_t effective_weight()
{
    return arguments.use ? summary_effective_weight(&used_database().merged.summary) : 0;
}

static entries records_named_as(tree decl)
{
    entries found = {};
    char *error;
    if (arguments.use && !merged_find(&used_database().merged,
                                      key_of_name(name_hash(assembler_name(decl))), &found, &error))
        fail(error);
    return found;
}

bool has_record(tree decl)
{
    return records_named_as(decl).count > 0;
}

uint64_t libraries_of(tree decl)
{
    entries found = records_named_as(decl);
    record first = {};
    char *error;
    if (found.count && !merged_fetch(&used_database().merged, found.first, &first, &error))
        fail(error);
    uint64_t libraries = first.libraries;
    record_free(&first);
    return libraries;
}
