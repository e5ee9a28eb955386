/* Systematic damage to a merged file: each bit flipped, and each length cut off.  */
#include "profdb/profile/limits.h"
#include "profdb/store/migrate.h"
#include "testsuite/unit/support/check.h"
#include "testsuite/unit/support/random-record.h"

#include <libiberty.h>
#include <stdlib.h>
#include <string.h>

#define PATH "app.profdb"

/* Offsets and sizes, from doc/formats.md.  */
enum {
    VERSION_AT = 8,
    PREAMBLE_CRC_AT = 12,
    PREAMBLE_SIZE = 16,
    N_RECORDS_AT = 24,
    N_ENTRIES_AT = 32,
    DIGEST_AT = 40,
    HEADER_CRC_AT = 128,
    HEADER_SIZE = 132,
    ENTRY_SIZE = 20
};

/* Leaves its records in PROFILE, in the file's order.  */
static struct writer sample_file(struct profile *profile)
{
    struct rng rng = {1};
    struct writer file = {0};
    random_profile(profile, &rng, 6);
    merged_encode(&file, profile, 0);
    return file;
}

static struct writer sample_bytes(void)
{
    struct profile profile = {0};
    struct writer file = sample_file(&profile);
    profile_free(&profile);
    return file;
}

/* Checks that a full read of SIZE bytes fails with the file's name and CAUSE.  They are copied,
   so that a sanitizer sees any read past them.  */
static void check_refused(struct check *check, const uint8_t *data, size_t size, const char *cause,
                          size_t place)
{
    void *copy = xmemdup(data, size, size);
    struct merged merged;
    struct profile profile = {0};
    char *error = NULL;

    if (merged_open(&merged, PATH, copy, size, &error) && merged_load(&merged, &profile, &error))
        check_that(check, false, "at %zu: accepted", place);
    else
        check_that(check, strstr(error, PATH ": ") == error && strstr(error, cause), "at %zu: %s",
                   place, error);
    profile_free(&profile);
    free(error);
    free(copy);
}

static void flip(struct writer *file, size_t bit)
{
    file->data[bit / 8] ^= 1 << bit % 8;
}

static void every_flip_is_refused(struct check *check)
{
    struct writer file = sample_bytes();
    for (size_t bit = 0; bit < 8 * file.size; bit++) {
        flip(&file, bit);
        check_refused(check, file.data, file.size, "damaged", bit);
        flip(&file, bit);
    }
    free(file.data);
}

static void every_truncation_is_refused(struct check *check)
{
    struct writer file = sample_bytes();
    for (size_t size = 0; size < file.size; size++)
        check_refused(check, file.data, size, "cut short", size);
    free(file.data);
}

static void added_bytes_are_refused(struct check *check)
{
    struct writer file = sample_bytes();
    put_word(&file, '\n', 1);
    check_refused(check, file.data, file.size, "damaged", file.size);
    free(file.data);
}

enum reading {
    READ_TRUE,
    READ_REFUSED,
    READ_FALSE
};

/* Reads one record as a compile does, without verifying the rest of the file.  */
static enum reading read_one(const struct writer *file, const struct record *wanted)
{
    struct merged merged;
    struct entries found = {0};
    char *error = NULL;
    bool seen = false;

    if (merged_open(&merged, PATH, file->data, file->size, &error))
        merged_find(&merged, key_of_name(name_hash(wanted->name)), &found, &error);
    for (uint64_t i = 0; !error && i < found.count; i++) {
        struct record record;
        if (merged_fetch(&merged, found.first + i, &record, &error)) {
            seen |= same_record(&record, wanted);
            record_free(&record);
        }
    }
    enum reading reading = error ? READ_REFUSED : seen ? READ_TRUE : READ_FALSE;
    free(error);
    return reading;
}

static void lookups_are_true_or_refused(struct check *check)
{
    struct profile profile = {0};
    struct writer file = sample_file(&profile);

    for (size_t i = 0; i < profile.n_records; i++) {
        size_t tally[READ_FALSE + 1] = {0};
        for (size_t bit = 0; bit < 8 * file.size; bit++) {
            flip(&file, bit);
            tally[read_one(&file, &profile.records[i])]++;
            flip(&file, bit);
        }
        CHECK_EQUAL(check, tally[READ_FALSE], 0);
        /* Damage to other functions goes unseen, since a compile reads only what it needs.  */
        CHECK(check, tally[READ_TRUE] > 0);
    }
    profile_free(&profile);
    free(file.data);
}

static void overwrite(struct writer *file, size_t offset, uint64_t word, size_t width)
{
    struct writer place = {file->data, offset, file->capacity};
    put_word(&place, word, width);
}

static void newer_version_is_not_damage(struct check *check)
{
    struct writer file = sample_bytes();

    overwrite(&file, VERSION_AT, FORMAT_VERSION + 1, 4);
    check_refused(check, file.data, file.size, "damaged", VERSION_AT);
    overwrite(&file, PREAMBLE_CRC_AT, bytes_crc(file.data, PREAMBLE_CRC_AT), 4);
    check_refused(check, file.data, file.size, "from a newer arcprof", VERSION_AT);
    /* A later format need share nothing more with this one.  */
    check_refused(check, file.data, PREAMBLE_SIZE, "from a newer arcprof", VERSION_AT);
    free(file.data);
}

static void other_files_are_named(struct check *check)
{
    static const uint8_t text[] = "int main(void) { return 0; }\n";
    check_refused(check, text, sizeof text - 1, "not an arcprof database", 0);
    check_refused(check, text, 1, "not an arcprof database", 0);
}

/* As a faulty writer might leave it: the header's CRC holds, but not what the header says.  */
static void false_headers_are_refused(struct check *check)
{
    static const size_t fields[] = {N_RECORDS_AT, N_ENTRIES_AT, DIGEST_AT};
    static const uint64_t values[] = {0, 1, 1000, UINT64_MAX / ENTRY_SIZE + 1, UINT64_MAX};

    for (size_t i = 0; i < ARRAY_SIZE(fields); i++)
        for (size_t k = 0; k < ARRAY_SIZE(values); k++) {
            struct writer file = sample_bytes();
            overwrite(&file, fields[i], values[k], 8);
            overwrite(&file, HEADER_CRC_AT, bytes_crc(file.data, HEADER_CRC_AT), 4);
            check_refused(check, file.data, file.size,
                          fields[i] == N_RECORDS_AT && values[k] > RECORD_LIMIT ? "limit"
                                                                                : "damaged",
                          fields[i]);
            free(file.data);
        }
}

/* A misplaced write leaves each entry's CRC whole, but a search would then miss records.  */
static void misplaced_entries_are_refused(struct check *check)
{
    struct writer file = sample_bytes();
    struct reader header = reader_of(file.data + N_ENTRIES_AT, 8);
    uint64_t n_entries = get_word(&header, 8);

    for (size_t from = 0; from < n_entries; from++)
        for (size_t to = 0; to < n_entries; to++) {
            if (from == to)
                continue;
            uint8_t *copy = xmemdup(file.data, file.size, file.size), *index = copy + HEADER_SIZE;
            memcpy(index + to * ENTRY_SIZE, index + from * ENTRY_SIZE, ENTRY_SIZE);
            check_refused(check, copy, file.size, "damaged", to);
            free(copy);
        }
    free(file.data);
}

int main(void)
{
    struct check_suite suite = {0};

    check_run(&suite, "every flipped bit is refused", every_flip_is_refused);
    check_run(&suite, "every truncation is refused", every_truncation_is_refused);
    check_run(&suite, "added bytes are refused", added_bytes_are_refused);
    check_run(&suite, "a lookup is true or refused", lookups_are_true_or_refused);
    check_run(&suite, "a newer version is told from damage", newer_version_is_not_damage);
    check_run(&suite, "another kind of file is named so", other_files_are_named);
    check_run(&suite, "a false header is refused", false_headers_are_refused);
    check_run(&suite, "a misplaced index entry is refused", misplaced_entries_are_refused);
    return check_exit_status(&suite);
}
