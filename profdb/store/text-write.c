#include "profdb/base/bytes.h"
#include "profdb/base/names.h"
#include "profdb/graph/graph.h"
#include "profdb/profile/profile.h"
#include "profdb/profile/record.h"
#include "profdb/profile/values.h"
#include "profdb/store/codec.h"
#include "profdb/store/migrate.h"
#include "profdb/store/text-form.h"

#include <inttypes.h>
#include <libiberty.h>
#include <stdlib.h>

const struct text_total text_totals[] = {
    {"runs", offsetof(struct training, runs)},
    {"library-loads", offsetof(struct training, library_loads)},
    {"unfinished", offsetof(struct training, unfinished)},
    {"shortfalls", offsetof(struct training, shortfalls)},
    {"refining-runs", offsetof(struct training, refining_runs)}};

static void write_blocks(FILE *output, const struct record *record)
{
    const struct graph *graph = &record->graph;
    for (uint32_t b = 0, a = 0; b < graph->n_blocks; b++) {
        uint64_t any = graph->blocks[b].count;
        uint32_t first = a;
        for (; a < graph->n_arcs && graph->arcs[a].from == b; a++)
            any |= graph->arcs[a].count;
        if (!any)
            continue;
        fprintf(output, "  block %" PRIu32 " %" PRIu64, b, graph->blocks[b].count);
        for (uint32_t i = first; i < a; i++)
            fprintf(output, "  %" PRIu32 ":%" PRIu64, graph->arcs[i].to, graph->arcs[i].count);
        /* From the function's own, so that an edit above it changes none of these.  */
        if (b < GRAPH_FIRST_BLOCK)
            fputs(b == GRAPH_ENTRY ? "  # entry" : "  # exit", output);
        else if (graph->blocks[b].line)
            fprintf(output, "  # line %+" PRId64, (int64_t)graph->blocks[b].line - record->line);
        fputc('\n', output);
    }
}

static void write_counts(FILE *output, const struct record *record)
{
    char *name = source_name(record->name);
    char *title = concat(name, "  ", record->file, record_is_late(record) ? "  (late)" : "", NULL);
    fprintf(output, "\nfunction %016" PRIx64 "  # %s\n", record_id(record), on_one_line(title));
    if (record->flags)
        fprintf(output, "  flags %" PRIu32 " %" PRIu64 "\n", record->flags, record->samples);
    write_blocks(output, record);
    for (uint32_t i = 0; i < record->sites.count; i++) {
        const struct value_site *site = &record->sites.items[i];
        if (!site->total && !site->n_values)
            continue;
        fprintf(output, "  site %016" PRIx64 " %" PRIu64, site->key, site->total);
        for (uint32_t v = 0; v < site->n_values; v++)
            fprintf(output, "  %" PRIu64 ":%" PRIu64 "%s", site->values[v].value,
                    site->values[v].count, site->values[v].is_constant ? " constant" : "");
        fprintf(output, "  # %s\n", value_kind_name(site->kind));
    }
    free(title);
    free(name);
}

static void write_code(FILE *output, const struct record *record)
{
    struct record bare = *record;
    bare.flags = 0;
    graph_copy(&bare.graph, &record->graph);
    graph_clear_counts(&bare.graph);
    bare.sites.items = XNEWVEC(struct value_site, record->sites.count);
    for (uint32_t i = 0; i < bare.sites.count; i++) {
        bare.sites.items[i] = record->sites.items[i];
        bare.sites.items[i].total = bare.sites.items[i].n_values = 0;
    }
    struct writer bytes = {0};
    record_encode(&bytes, &bare, NULL);
    fputs("code ", output);
    for (size_t i = 0; i < 2 * bytes.size; i++)
        putc_unlocked("0123456789abcdef"[bytes.data[i / 2] >> (i % 2 ? 0 : 4) & 15], output);
    fputc('\n', output);
    free(bytes.data);
    free(bare.sites.items);
    graph_free(&bare.graph);
}

static void write_each(FILE *output, const struct profile *profile,
                       void (*write)(FILE *, const struct record *))
{
    for (; profile; profile = profile->late)
        for (size_t i = 0; i < profile->n_records; i++)
            write(output, &profile->records[i]);
}

void text_write(FILE *output, const struct profile *profile)
{
    fprintf(output, TEXT_MAGIC " %d\n", FORMAT_VERSION);
    for (size_t i = 0; i < ARRAY_SIZE(text_totals); i++)
        fprintf(output, "%s %" PRIu64 "\n", text_totals[i].word,
                *(const uint64_t *)((const char *)&profile->training + text_totals[i].offset));
    write_each(output, profile, write_counts);
    fputs("\n# The functions' graphs and hashes, with no counts.\n", output);
    write_each(output, profile, write_code);
    fputs("end\n", output);
}
