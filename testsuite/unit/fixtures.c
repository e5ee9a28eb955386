/* The compatibility promise: the files of each format version still hold the counts that their
   README states, both when loaded whole and when searched as a compile does.  */
#include "profdb/store/database.h"
#include "profdb/store/manifest.h"
#include "testsuite/unit/support/random-record.h"
#include "testsuite/unit/support/scratch.h"

#include <libiberty.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define V1 FIXTURES "/v1/"

enum {
    CLASSIFY,
    MAIN,
    UNUSED,
    N_FUNCTIONS
};

struct workload {
    uint64_t runs, entries, trips, n_sites;
};

static const struct workload folder_workload = {4, 2, 3000, 1}, stream_workload = {1, 1, 1000, 0};

#define LIST(...) (const uint64_t[]){__VA_ARGS__}, ARRAY_SIZE(((const uint64_t[]){__VA_ARGS__}))

static void check_function(struct check *check, const struct record *record, const char *name,
                           uint32_t line, const uint64_t *blocks, size_t n_blocks,
                           const uint64_t *arcs, size_t n_arcs)
{
    const struct graph *graph = &record->graph;
    CHECK(check, strcmp(record->name, name) == 0 && strcmp(record->file, "sample.c") == 0);
    CHECK_EQUAL(check, record->line, line);
    CHECK_EQUAL(check, record->flags, 0);
    /* If the hash changed, new records would no longer be summed with old ones.  */
    CHECK_EQUAL(check, record_checksum(record), record->checksum);
    if (CHECK_EQUAL(check, graph->n_blocks, n_blocks))
        for (size_t b = 0; b < n_blocks; b++)
            CHECK_EQUAL(check, graph->blocks[b].count, blocks[b]);
    if (CHECK_EQUAL(check, graph->n_arcs, n_arcs))
        for (size_t a = 0; a < n_arcs; a++)
            CHECK_EQUAL(check, graph->arcs[a].count, arcs[a]);
}

static void check_argc(struct check *check, const struct value_site *site)
{
    CHECK(check, site->kind == VALUE_ARGUMENT && strcmp(site->name, "argc") == 0);
    CHECK_EQUAL(check, site->total, 2);
    if (CHECK_EQUAL(check, site->n_values, 2))
        for (unsigned i = 0; i < 2; i++)
            CHECK(check, site->values[i].value == i + 1 && site->values[i].count == 1);
}

static void check_profile(struct check *check, const struct profile *profile,
                          const struct workload *workload)
{
    const struct record *records = profile->records;
    uint64_t entries = workload->entries, trips = workload->trips;
    uint64_t taken = trips / 4, other = trips - taken;

    CHECK_EQUAL(check, profile->training.runs, workload->runs);
    CHECK_EQUAL(check, profile->training.library_loads, 0);
    CHECK_EQUAL(check, profile->training.unfinished, 0);
    CHECK_EQUAL(check, profile->training.shortfalls, 0);
    if (!CHECK_EQUAL(check, profile->n_records, N_FUNCTIONS))
        return;
    check_function(check, &records[CLASSIFY], "classify", 14,
                   LIST(trips, trips, trips, taken, other, trips),
                   LIST(trips, taken, other, taken, other, trips));
    check_function(check, &records[MAIN], "main", 42,
                   LIST(entries, entries, entries, trips, trips + entries, entries),
                   LIST(entries, entries, trips, trips, entries, entries));
    check_function(check, &records[UNUSED], "unused", 22, LIST(0, 0, 0), LIST(0, 0));
    if (CHECK_EQUAL(check, records[CLASSIFY].n_inlinees, 1))
        CHECK_EQUAL(check, records[CLASSIFY].inlinees[0].name, name_hash("add"));
    if (CHECK_EQUAL(check, records[MAIN].n_calls, 1))
        CHECK_EQUAL(check, records[MAIN].calls[0].callee,
                    function_identity("classify", records[CLASSIFY].unit));
    if (CHECK_EQUAL(check, records[MAIN].sites.count, workload->n_sites) && workload->n_sites)
        check_argc(check, &records[MAIN].sites.items[0]);
}

/* Fails CHECK with ERROR if there is one, and frees it.  */
static void check_no_error(struct check *check, char *error)
{
    if (error)
        check_that(check, false, "%s", error);
    free(error);
}

static struct profile load(struct check *check, const char *path)
{
    struct profile profile = {0};
    char *error = NULL;
    database_load(path, &profile, &error);
    check_no_error(check, error);
    profile_sort(&profile);
    return profile;
}

static void check_indexed(struct check *check, const struct merged *merged, uint64_t key,
                          const struct record *wanted)
{
    struct entries found;
    struct record record;
    char *error = NULL;
    if (merged_find(merged, key, &found, &error) && CHECK_EQUAL(check, found.count, 1) &&
        merged_fetch(merged, found.first, &record, &error)) {
        CHECK(check, same_record(&record, wanted));
        record_free(&record);
    }
    check_no_error(check, error);
}

static void check_view(struct check *check, const struct merged *merged,
                       const struct profile *profile, const struct workload *workload)
{
    uint64_t main_weight = 2 * workload->trips + 3 * workload->entries;
    CHECK_EQUAL(check, merged->summary.weight, 3 * workload->trips + main_weight);
    CHECK_EQUAL(check, merged->summary.hot_weight, main_weight);
    CHECK_EQUAL(check, merged->summary.max_count, workload->trips + workload->entries);

    for (size_t i = 0; i < profile->n_records; i++) {
        const struct record *record = &profile->records[i];
        uint64_t name = name_hash(record->name);
        check_indexed(check, merged, key_of_name(name), record);
        check_indexed(check, merged, key_of_shape(record->source.shape), record);
        if (i != UNUSED)
            check_indexed(check, merged, key_of_local(name, record->unit), record);

        struct ranking ranking;
        bool found = false;
        char *error = NULL;
        merged_ranking(merged, record, &ranking, &found, &error);
        check_no_error(check, error);
        if (CHECK_EQUAL(check, found, i != UNUSED) && found)
            CHECK(check, ranking.region == REGION_HOT && ranking.ranks[ORDER_C3] == (i != MAIN));
    }
}

static void check_database(struct check *check, const char *path, const struct workload *workload)
{
    struct profile profile = load(check, path);
    check_profile(check, &profile, workload);

    struct database database;
    char *error = NULL;
    if (database_open(&database, path, KEEP_LIVE_SNAPSHOT, &error))
        check_view(check, &database.merged, &profile, workload);
    check_no_error(check, error);
    database_close(&database);
    profile_free(&profile);
}

static void merged_file_opens(struct check *check)
{
    check_database(check, V1 "merged.profdb", &folder_workload);
}

static void refined_file_opens(struct check *check)
{
    check_database(check, V1 "refined.profdb", &folder_workload);
    struct profile profile = load(check, V1 "refined.profdb");
    CHECK_EQUAL(check, profile.training.refining_runs, 1);
    const struct profile *late = profile.late ? profile.late : &(struct profile){0};
    CHECK_EQUAL(check, late->n_records, N_FUNCTIONS);
    static const uint64_t entries[] = {[CLASSIFY] = 1000, [MAIN] = 1, [UNUSED] = 0};
    for (size_t i = 0; i < late->n_records && i < N_FUNCTIONS; i++) {
        CHECK_EQUAL(check, record_entry_count(&late->records[i]), entries[i]);
        CHECK_RANGE(check, late->records[i].bytes, 1, 1000);
    }
    profile_free(&profile);
}

static void stream_opens(struct check *check)
{
    check_database(check, V1 "stream.raw", &stream_workload);
}

static void folder_opens(struct check *check)
{
    char *scratch = scratch_unpack(check, V1 "folder.tar.gz");
    if (!scratch)
        return;
    char *folder = concat(scratch, "/folder", NULL), *snapshot = concat(folder, "/snapshot", NULL);

    check_database(check, folder, &folder_workload);
    /* The second time, a compile's view has to come from the arena.  */
    CHECK(check, unlink(snapshot) == 0);
    check_database(check, folder, &folder_workload);
    check_database(check, snapshot, &folder_workload);

    free(snapshot);
    free(folder);
    scratch_remove(check, scratch);
}

static void manifest_names_the_records(struct check *check)
{
    /* The order in which sample.c defines them.  */
    static const size_t order[N_FUNCTIONS] = {CLASSIFY, UNUSED, MAIN};
    struct profile profile = load(check, V1 "merged.profdb");
    struct manifest manifest = {0};
    struct mapping section;
    char *error = NULL;

    if (file_map(&section, V1 "manifest", false, &error)) {
        CHECK(check, manifest_decode(reader_of(section.data, section.size), &manifest));
        file_unmap(&section);
    }
    check_no_error(check, error);
    if (CHECK_EQUAL(check, manifest.n_entries, N_FUNCTIONS + 1) && manifest.entries &&
        CHECK_EQUAL(check, profile.n_records, N_FUNCTIONS))
        for (size_t i = 0; i < N_FUNCTIONS; i++) {
            const struct manifest_entry *entry = &manifest.entries[i];
            CHECK_EQUAL(check, entry->record, record_id(&profile.records[order[i]]));
            CHECK(check, entry->kind == MANIFEST_EXACT && entry->recovered == 1);
        }
    for (size_t i = N_FUNCTIONS; manifest.entries && i < manifest.n_entries; i++)
        CHECK_EQUAL(check, manifest.entries[i].kind, MANIFEST_RANKED);
    free(manifest.entries);
    profile_free(&profile);
}

int main(void)
{
    struct check_suite suite = {0};

    check_run(&suite, "a version 1 merged file has its counts", merged_file_opens);
    check_run(&suite, "a version 1 merged file has its late counts", refined_file_opens);
    check_run(&suite, "a version 1 stream has its counts", stream_opens);
    check_run(&suite, "a version 1 folder has its counts", folder_opens);
    check_run(&suite, "a version 1 manifest names its records", manifest_names_the_records);
    return check_exit_status(&suite);
}
