/* Systematic damage to raw files.  A stream is verified throughout, but an arena's state and
   counters change as programs run: damage there may be believed, and must only do no harm.  */
#include "profdb/store/database.h"
#include "profdb/store/migrate.h"
#include "runtime/arena-format.h"
#include "testsuite/unit/support/random-graph.h"
#include "testsuite/unit/support/scratch.h"

#include <libiberty.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A raw file in a scratch folder, mapped so that a store damages the file.  */
struct specimen {
    char *scratch, *path;
    struct mapping bytes;
};

static bool copy_stream(const char *path, char **error)
{
    struct mapping stream;
    if (!file_map(&stream, FIXTURES "/v1/stream.raw", false, error))
        return false;
    bool copied = file_replace(path, stream.data, stream.size, error);
    file_unmap(&stream);
    return copied;
}

static void with_specimen(struct check *check, bool is_stream,
                          void (*body)(struct check *, const struct specimen *))
{
    struct specimen specimen = {.scratch = scratch_unpack(check, FIXTURES "/v1/folder.tar.gz")};
    if (!specimen.scratch)
        return;
    struct folder folder;
    char *error = NULL;
    if (folder_scan(&folder, specimen.scratch, &error)) {
        specimen.path = folder.raw_files.items[0];
        if ((!is_stream || copy_stream(specimen.path, &error)) &&
            file_map(&specimen.bytes, specimen.path, true, &error)) {
            body(check, &specimen);
            file_unmap(&specimen.bytes);
        }
        folder_free(&folder);
    }
    check_that(check, !error, "%s", error ? error : "");
    free(error);
    scratch_remove(check, specimen.scratch);
}

/* Returns whether the file was accepted.  If so its counts must be sound; if not, the message
   must name it and CAUSE.  */
static bool load(struct check *check, const char *path, const char *cause, size_t place)
{
    struct profile profile = {0};
    char *error = NULL;
    bool loaded = database_load(path, &profile, &error);
    if (!loaded)
        check_that(check, strstr(error, path) == error && strstr(error, cause), "at %zu: %s", place,
                   error);
    for (size_t i = 0; loaded && i < profile.n_records; i++)
        check_that(check, first_unsound_block(&profile.records[i].graph, true) == GRAPH_NONE,
                   "at %zu: unsound counts", place);
    profile_free(&profile);
    free(error);
    return loaded;
}

static void flip_bytes(struct check *check, const struct specimen *specimen, size_t first,
                       size_t size, bool must_refuse)
{
    for (size_t bit = 8 * first; bit < 8 * (first + size); bit++) {
        specimen->bytes.data[bit / 8] ^= 1 << bit % 8;
        bool loaded = load(check, specimen->path, "damaged", bit);
        check_that(check, !(loaded && must_refuse), "at %zu: accepted", bit);
        specimen->bytes.data[bit / 8] ^= 1 << bit % 8;
    }
    CHECK(check, load(check, specimen->path, "", 0));
}

static void flip_stream(struct check *check, const struct specimen *specimen)
{
    flip_bytes(check, specimen, 0, specimen->bytes.size, true);
}

static void flip_arena(struct check *check, const struct specimen *specimen)
{
    struct arena arena =
        arena_at(specimen->bytes.data, stored_arena_layout((void *)specimen->bytes.data));
    const struct arena_layout *at = &arena.layout;
    size_t locks_end = at->locks + arena.header->n_slots * sizeof(struct slot_lock);

    flip_bytes(check, specimen, 0, sizeof *arena.header + arena.header->units_size, true);
    /* Not the ledger's generation: the reader waits for an odd one to end.  */
    size_t generation = at->state + offsetof(struct arena_state, generation);
    flip_bytes(check, specimen, at->state, generation - at->state, false);
    flip_bytes(check, specimen, generation + 8, locks_end - generation - 8, false);
    flip_bytes(check, specimen, at->histograms, 256, false);
    for (unsigned area = 0; area <= AREA_FIRST_SLOT; area++)
        flip_bytes(check, specimen, at->areas + area * at->area_size, 8 * arena.header->n_counters,
                   false);
}

static void cut(struct check *check, const struct specimen *specimen)
{
    for (size_t size = specimen->bytes.size; size-- > 0;) {
        CHECK(check, truncate(specimen->path, (off_t)size) == 0);
        check_that(check, !load(check, specimen->path, size ? "cut short" : "empty", size),
                   "at %zu: accepted", size);
    }
}

static void raise_version(struct check *check, const struct specimen *specimen)
{
    struct arcprof_raw_header *header = (void *)specimen->bytes.data;
    header->version = ARCPROF_RAW_VERSION + 1;
    header->check = arcprof_header_check(header);
    CHECK(check, !load(check, specimen->path, "from a newer arcprof", 0));
}

static void flips_are_noticed(struct check *check)
{
    with_specimen(check, true, flip_stream);
    with_specimen(check, false, flip_arena);
}

static void truncations_are_refused(struct check *check)
{
    with_specimen(check, true, cut);
    with_specimen(check, false, cut);
}

static void newer_version_is_not_damage(struct check *check)
{
    with_specimen(check, true, raise_version);
    with_specimen(check, false, raise_version);
}

int main(void)
{
    struct check_suite suite = {0};

    check_run(&suite, "a flipped bit of a raw file is refused or harmless", flips_are_noticed);
    check_run(&suite, "every truncation of a raw file is refused", truncations_are_refused);
    check_run(&suite, "a newer raw file is told from damage", newer_version_is_not_damage);
    return check_exit_status(&suite);
}
