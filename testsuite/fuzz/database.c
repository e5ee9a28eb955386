/* A database file of any kind, and then what the tool and a compile do with it.  */
#include "profdb/match/match.h"
#include "profdb/store/database.h"
#include "profdb/store/lookup.h"
#include "profdb/tool/commands/commands.h"
#include "testsuite/fuzz/harness.h"

#include <libiberty.h>
#include <stdlib.h>
#include <string.h>

static void carry_over(const struct graph *old, const struct graph *edited)
{
    struct graph current;
    graph_copy(&current, edited);
    graph_clear_counts(&current);
    double *estimates = XNEWVEC(double, current.n_arcs);
    bool *guessed = XCNEWVEC(bool, current.n_blocks);
    for (uint32_t a = 0; a < current.n_arcs; a++)
        estimates[a] = 0.5;
    match_counts(old, &current, estimates, guessed);
    free(guessed);
    free(estimates);
    graph_free(&current);
}

/* As if a unit had the functions of PROFILE.  */
static void compile(const char *path, const struct profile *profile)
{
    struct database database;
    char *error = NULL;
    if (database_open(&database, path, KEEP_LIVE_SNAPSHOT, &error)) {
        struct renames renames;
        struct definition none;
        struct finding *findings = XCNEWVEC(struct finding, profile->n_records);
        renames_init(&renames, &database.merged, &none, 0);
        lookup_functions(&renames, profile->records, profile->n_records, findings);
        for (size_t i = 0; i < profile->n_records; i++) {
            carry_over(&profile->records[i].graph, &profile->records[i ? i - 1 : 0].graph);
            record_free(&findings[i].record);
        }
        free(findings);
        renames_free(&renames);
    }
    database_close(&database);
    free(error);
}

static void list(char *path, char *function, size_t choice)
{
    const struct {
        const struct command *command;
        char *words[6];
    } listings[] = {
        {&show_command, {"show", path}},
        {&show_command, {"show", "--json", path}},
        {&show_command, {"show", "--function", function, path}},
        {&diff_command, {"diff", path, path}},
        {&analyze_command, {"analyze", path}},
        {&order_command, {"order", path}},
        {&export_command, {"export", "--format", "lcov", path}},
        {&export_command, {"export", "--format", "callgrind", path}},
        {&export_command, {"export", "--format", "pprof", path}},
        {&export_command, {"export", "--format", "dot", path}},
        {&export_command, {"export", "--format", "text", path}},
        {&report_command, {"report", "-o", "report.html", path}},
    };
    char *words[6];
    choice %= ARRAY_SIZE(listings);
    memcpy(words, listings[choice].words, sizeof words);
    try_command(listings[choice].command, words);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *path = as_file(data, size), *error = NULL;
    struct profile profile = {0};
    if (database_load(path, &profile, &error) && profile.n_records) {
        compile(path, &profile);
        list(path, profile.records[0].name, bytes_crc(data, size));
        check_round_trip(&profile);
    }
    profile_free(&profile);
    free(error);
    return 0;
}
