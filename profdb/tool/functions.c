#include "profdb/tool/functions.h"

#include "profdb/base/names.h"
#include "profdb/profile/record.h"
#include "profdb/tool/cli.h"
#include "profdb/tool/json.h"

#include <libiberty.h>

static bool is_named(const struct record *record, const char *name)
{
    struct spellings spellings;
    spellings_init(&spellings, record->name);
    bool same = spellings_match(&spellings, name);
    spellings_free(&spellings);
    return same;
}

/* A small function may have no record, as early inlining comes before counting.  */
static _Noreturn void die_of_absence(const struct profile *profile, const char *path,
                                     const char *name)
{
    uint64_t hash = name_hash(name);
    for (size_t i = 0; i < profile->n_records; i++)
        for (uint32_t k = 0; k < profile->records[i].n_inlinees; k++)
            if (profile->records[i].inlinees[k].name == hash)
                die("%s: '%s' was inlined before counting; its blocks are in callers such as '%s'",
                    path, name, demangled_name(&profile->records[i]));
    die("%s: no function is named '%s'", path, name);
}

struct ranked *choose_functions(const struct profile *profile, const char *path, const char *name,
                                size_t *count)
{
    struct ranked *chosen = XNEWVEC(struct ranked, profile->n_records);
    *count = 0;
    for (size_t i = 0; i < profile->n_records; i++)
        if (!name || is_named(&profile->records[i], name))
            chosen[(*count)++] =
                (struct ranked){(double)graph_weight(&profile->records[i].graph), i};
    if (name && *count == 0)
        die_of_absence(profile, path, name);
    sort_ranked(chosen, *count);
    return chosen;
}

uint32_t blocks_that_ran(const struct graph *graph)
{
    uint32_t count = 0;
    for (uint32_t b = GRAPH_FIRST_BLOCK; b < graph->n_blocks; b++)
        count += graph->blocks[b].count > 0;
    return count;
}

struct traces usual_traces(const struct graph *graph, const struct summary *summary)
{
    struct traces traces;
    traces_select(&traces, graph, trace_limits_of(TRACE_THRESHOLD, TRACE_CUTOFF, summary->weight));
    return traces;
}

void json_put_traces(json_object *function, const struct graph *graph,
                     const struct summary *summary)
{
    struct traces traces = usual_traces(graph, summary);
    json_object *all = json_put_array(function, "traces");
    for (uint32_t t = 0; t < traces.n_traces; t++) {
        json_object *blocks = json_object_new_array();
        for (uint32_t i = traces.first[t]; i < traces.first[t + 1]; i++)
            json_object_array_add(blocks, json_object_new_uint64(traces.blocks[i]));
        json_object_array_add(all, blocks);
    }
    traces_free(&traces);
}
