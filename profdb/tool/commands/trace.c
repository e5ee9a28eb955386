/* arcprof trace: printing the blocks that a mode=probe build ran, in order.  */
#include "profdb/base/file.h"
#include "profdb/counters/placement.h"
#include "profdb/profile/record.h"
#include "profdb/store/folder.h"
#include "profdb/store/raw.h"
#include "profdb/tool/cli.h"
#include "profdb/tool/commands/commands.h"
#include "profdb/tool/json.h"
#include "profdb/tool/output.h"
#include "runtime/block-trace-format.h"
#include "runtime/include/arcprof-raw.h"

#include <inttypes.h>
#include <libgen.h>
#include <libiberty.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* What to print for each token, after its thread.  */
struct legend {
    bool json;
    uint64_t n_counters;
    char **lines;
};

static char *describe_block(const struct record *record, uint32_t block, bool json)
{
    uint32_t line = record->graph.blocks[block].line;
    char *name = demangled_name(record), *text;
    if (json) {
        json_object *object = json_object_new_object();
        json_put_text(object, "name", record->name);
        json_put_count(object, "block", block);
        json_put_text(object, "file", record->file);
        json_put_count(object, "line", line);
        /* Without the opening brace.  */
        text = xstrdup(json_object_to_json_string_ext(object, JSON_C_TO_STRING_NOSLASHESCAPE) + 1);
        json_object_put(object);
    } else {
        text = xasprintf("%6u  %s  %s:%u", block, name, record->file, line);
    }
    free(name);
    return text;
}

static void add_to_legend(void *legend_, const struct record *record, const struct plan *plan,
                          uint64_t first_counter)
{
    struct legend *legend = legend_;
    for (uint32_t i = 0; i < plan->n_counters; i++)
        if (plan->links[i] >= record->graph.n_arcs && !legend->lines[first_counter + i])
            legend->lines[first_counter + i] =
                describe_block(record, plan->links[i] - record->graph.n_arcs, legend->json);
}

static void read_legend(struct legend *legend, const struct folder *folder, uint64_t module,
                        const char *path)
{
    for (size_t i = 0; i < folder->raw_files.count && !legend->lines; i++) {
        struct raw raw;
        char *error;
        if (!raw_open(&raw, folder->raw_files.items[i], false, &error))
            die("%s", error);
        const struct arcprof_raw_header *header = (const void *)raw.mapping.data;
        if (header->module == module) {
            legend->n_counters = header->n_counters;
            legend->lines = XCNEWVEC(char *, header->n_counters);
            if (!raw_visit(&raw, add_to_legend, legend, &error))
                die("%s", error);
        }
        raw_close(&raw);
    }
    if (!legend->lines)
        die("%s: the counts of its run are gone from the folder, and only they name its blocks",
            path);
}

static const struct block_trace_file *verify(const struct mapping *mapping, const char *path)
{
    const struct block_trace_file *file = (const void *)mapping->data;
    if (mapping->size < sizeof *file || file->magic != BLOCK_TRACE_MAGIC)
        die("%s: not an arcprof trace", path);
    if (file->version != BLOCK_TRACE_VERSION)
        die("%s: damaged, or from a newer arcprof: it claims version %" PRIu64, path,
            file->version);
    if (file->capacity != (mapping->size - sizeof *file) / sizeof *file->entries)
        die("%s: cut short or damaged: its size is not that of %" PRIu64 " blocks", path,
            file->capacity);
    return file;
}

static void print_trace(const char *path, const struct folder *folder, bool json)
{
    struct mapping mapping;
    char *error;
    if (!file_map(&mapping, path, false, &error))
        die("%s", error);
    const struct block_trace_file *file = verify(&mapping, path);
    struct legend legend = {.json = json};
    read_legend(&legend, folder, file->module, path);

    uint64_t length = file->length, kept = length < file->capacity ? length : file->capacity;
    if (json)
        printf("{\"ran\":%" PRIu64 ",\"blocks\":[", length);
    else
        printf("%s: %" PRIu64 " of the %" PRIu64 " blocks that ran\n%6s %6s  function\n", path,
               kept, length, "thread", "block");
    for (uint64_t i = 0, n_printed = 0; i < kept; i++) {
        struct block_trace_entry entry = file->entries[i];
        if (!entry.token)
            continue;
        const char *text = entry.token <= legend.n_counters ? legend.lines[entry.token - 1] : NULL;
        if (!text)
            die("%s: damaged: entry %" PRIu64 " is of no block", path, i);
        if (json)
            printf("%s{\"thread\":%" PRIu32 ",%s", n_printed++ ? "," : "", entry.slot, text);
        else
            printf("%6" PRIu32 " %s\n", entry.slot, text);
    }
    fputs(json ? "]}" : "", stdout);
    for (uint64_t i = 0; i < legend.n_counters; i++)
        free(legend.lines[i]);
    free(legend.lines);
    file_unmap(&mapping);
}

static int run(int argc, char **argv)
{
    bool json = take_json_option(argc, argv);
    char *path = take_operands(argc, argv, 1, 1)[0], *copy = xstrdup(path), *error;
    struct stat status;
    bool is_file = stat(path, &status) == 0 && !S_ISDIR(status.st_mode);
    if (is_file && !strstr(lbasename(path), BLOCK_TRACE_SUFFIX))
        die("%s: not a trace; those are in the folder in which a run counted", path);
    struct folder folder;
    if (!folder_scan(&folder, is_file ? dirname(copy) : path, &error))
        die("%s", error);
    struct paths traces = is_file ? (struct paths){1, &path} : folder.block_traces;
    if (!traces.count)
        die("%s: it has no trace: build with mode=probe, and run with ARCPROF_TRACE set to the "
            "number of blocks to keep",
            path);

    fputs(json ? "{\"traces\":[" : "", stdout);
    for (size_t i = 0; i < traces.count; i++) {
        fputs(i == 0 ? "" : json ? "," : "\n", stdout);
        print_trace(traces.items[i], &folder, json);
    }
    fputs(json ? "]}\n" : "", stdout);
    folder_free(&folder);
    free(copy);
    return EXIT_SUCCESS;
}

const struct command trace_command = {
    "trace", "[--json] DB|FILE", "Print the blocks that a run executed, in order",
    "Build with -fplugin-arg-arcprof-mode=probe, and run with ARCPROF_TRACE=N to keep the first N\n"
    "blocks.  Each start of an executable or a library leaves a file of 8 N bytes in the folder.\n"
    "A thread's number passes to another once it has ended.\n",
    run};
