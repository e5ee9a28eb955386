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

bool has_record(tree decl)
{
    entries found = {};
    char *error;
    if (arguments.use && !merged_find(&used_database().merged,
                                      key_of_name(name_hash(assembler_name(decl))), &found, &error))
        fail(error);
    return found.count > 0;
}
