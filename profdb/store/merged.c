#include "profdb/store/merged.h"

#include "profdb/base/compare.h"
#include "profdb/base/error.h"
#include "profdb/base/hash.h"
#include "profdb/profile/calls.h"
#include "profdb/profile/limits.h"
#include "profdb/store/codec.h"
#include "profdb/store/migrate.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    MAGIC_SIZE = sizeof MERGED_MAGIC - 1,
    /* Every version starts with the magic, the version and a CRC of these two, so that a newer
       file can be told from a damaged one.  */
    PREAMBLE_SIZE = MAGIC_SIZE + 4 + 4,
    N_HEADER_WORDS = 14,
    HEADER_SIZE = PREAMBLE_SIZE + 8 * N_HEADER_WORDS + 4,
    ENTRY_SIZE = 8 + 8 + 4
};

struct entry {
    uint64_t key;
    uint64_t offset; /* From the first record; or a packed ranking.  */
};

uint64_t key_of_name(uint64_t name)
{
    return hash_word(name, 1);
}

uint64_t key_of_local(uint64_t name, uint64_t unit)
{
    return hash_word(key_of_name(name), unit);
}

uint64_t key_of_shape(uint64_t shape)
{
    return hash_word(shape, 2);
}

uint64_t key_of_late(uint64_t name)
{
    return key_of_local(name, LATE_UNIT);
}

static uint64_t key_of_ranking(const struct record *record)
{
    return hash_word(function_identity(record->name, record->unit), 3);
}

struct header_words {
    uint64_t *at[N_HEADER_WORDS];
};

static struct header_words header_words(struct merged *m, uint64_t *size)
{
    return (struct header_words){{size, &m->n_records, &m->n_entries, &m->digest, &m->origin,
                                  &m->training.runs, &m->training.library_loads,
                                  &m->training.unfinished, &m->training.shortfalls,
                                  &m->summary.weight, &m->summary.hot_weight, &m->summary.max_count,
                                  &m->training.refining_runs, &m->summary.late_weight}};
}

static int by_key(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;
    return a->key != b->key ? ORDER(a->key, b->key) : ORDER(a->offset, b->offset);
}

/* Appends the CRC of all that was written since START.  */
static void put_crc(struct writer *writer, size_t start)
{
    put_word(writer, bytes_crc(writer->data + start, writer->size - start), 4);
}

/* Whether the SIZE bytes at DATA end in the CRC of the rest.  */
static bool crc_holds(const uint8_t *data, size_t size)
{
    struct reader tail = reader_of(data + size - 4, 4);
    return checksum_holds(bytes_crc(data, size - 4), get_word(&tail, 4));
}

/* It covers the position too: a whole entry in the wrong place would mislead a search.  */
static uint32_t entry_check(const uint8_t *entry, uint64_t position)
{
    return bytes_crc(entry, ENTRY_SIZE - 4) ^ (uint32_t)position;
}

/* Returns the number of entries.  No search for an early record meets a late one.  */
static unsigned index_record(struct entry *entries, const struct record *record, uint64_t offset)
{
    uint64_t name = name_hash(record->name);
    unsigned count = 0;
    if (!record_is_late(record)) {
        entries[count++] = (struct entry){key_of_name(name), offset};
        entries[count++] = (struct entry){key_of_shape(record->source.shape), offset};
    }
    if (record->unit)
        entries[count++] = (struct entry){key_of_local(name, record->unit), offset};
    return count;
}

static size_t index_rankings(struct entry *entries, const struct calls *calls,
                             const struct profile *profile)
{
    struct ranking *rankings = regions_rank(calls, profile);
    for (uint32_t n = 0; n < calls->graph.n_nodes; n++)
        entries[n] = (struct entry){key_of_ranking(calls->records[n]), ranking_pack(rankings[n])};
    free(rankings);
    return calls->graph.n_nodes;
}

/* The program is ordered here, once, so that every compile agrees and none has to do it.  */
static size_t index_order(struct entry *entries, const struct profile *profile)
{
    struct calls early, late;
    calls_estimate(&early, profile);
    size_t count = index_rankings(entries, &early, profile);
    if (profile->late) {
        calls_as_emitted(&late, profile, &early);
        count += index_rankings(entries + count, &late, profile);
        calls_free(&late);
    }
    calls_free(&early);
    return count;
}

void merged_encode(struct writer *writer, struct profile *profile, uint64_t origin)
{
    profile_sort(profile);
    struct merged header = {.n_records = profile_size(profile),
                            .origin = origin,
                            .training = profile->training,
                            .summary = profile_summary(profile)};
    struct writer records = {0};
    struct entry *index = XNEWVEC(struct entry, 4 * header.n_records);
    header.n_entries = index_order(index, profile);
    for (const struct profile *part = profile; part; part = part->late)
        for (size_t i = 0; i < part->n_records; i++) {
            header.n_entries +=
                index_record(index + header.n_entries, &part->records[i], records.size);
            record_encode(&records, &part->records[i], NULL);
        }
    qsort(index, header.n_entries, sizeof *index, by_key);
    header.digest = hash_bytes(0, records.data, records.size);

    size_t start = writer->size;
    put_bytes(writer, MERGED_MAGIC, MAGIC_SIZE);
    put_word(writer, FORMAT_VERSION, 4);
    put_crc(writer, start);
    uint64_t size = HEADER_SIZE + header.n_entries * ENTRY_SIZE + records.size;
    struct header_words words = header_words(&header, &size);
    for (unsigned i = 0; i < N_HEADER_WORDS; i++)
        put_word(writer, *words.at[i], 8);
    put_crc(writer, start);
    for (uint64_t i = 0; i < header.n_entries; i++) {
        size_t entry = writer->size;
        put_word(writer, index[i].key, 8);
        put_word(writer, index[i].offset, 8);
        put_word(writer, entry_check(writer->data + entry, i), 4);
    }
    put_bytes(writer, records.data, records.size);
    free(index);
    free(records.data);
}

bool merged_open(struct merged *merged, const char *path, const void *data, size_t size,
                 char **error)
{
    *merged = (struct merged){.path = path, .data = data, .size = size};
    if (memcmp(data, MERGED_MAGIC, size < MAGIC_SIZE ? size : MAGIC_SIZE) != 0)
        return FAIL(error, "%s: not an arcprof database, or its first bytes are damaged", path);
    struct reader reader = reader_of(data, size);
    get_part(&reader, MAGIC_SIZE);
    uint64_t version = get_word(&reader, 4);
    get_word(&reader, 4);
    if (!reader.failed && version > FORMAT_VERSION)
        return FAIL(error, "%s: %s version %" PRIu64 ", and this arcprof reads up to version %d",
                    path,
                    crc_holds(data, PREAMBLE_SIZE) ? "from a newer arcprof: it has format"
                                                   : "damaged, or from a newer format: it claims",
                    version, FORMAT_VERSION);
    if (size < HEADER_SIZE)
        return FAIL(error, "%s: cut short: its %zu bytes do not hold a header", path, size);
    if (!crc_holds(data, HEADER_SIZE))
        return FAIL(error, "%s: damaged: the header fails its checksum", path);

    uint64_t stated_size;
    struct header_words words = header_words(merged, &stated_size);
    for (unsigned i = 0; i < N_HEADER_WORDS; i++)
        *words.at[i] = get_word(&reader, 8);
    if (merged->n_records > RECORD_LIMIT)
        return FAIL(error, "%s: its %" PRIu64 " records are past the limit of %d", path,
                    merged->n_records, RECORD_LIMIT);
    if (size != stated_size)
        return FAIL(error, "%s: %s: it has %zu bytes, and should have %" PRIu64, path,
                    size < stated_size ? "cut short" : "damaged", size, stated_size);
    if (merged->n_entries > (size - HEADER_SIZE) / ENTRY_SIZE)
        return FAIL(error, "%s: damaged: the index runs past the end", path);
    return true;
}

static bool read_entry(const struct merged *merged, uint64_t position, struct entry *entry,
                       char **error)
{
    const uint8_t *bytes = merged->data + HEADER_SIZE + position * ENTRY_SIZE;
    struct reader reader = reader_of(bytes, ENTRY_SIZE);
    entry->key = get_word(&reader, 8);
    entry->offset = get_word(&reader, 8);
    return checksum_holds(entry_check(bytes, position), get_word(&reader, 4)) ||
           FAIL(error, "%s: damaged: the index fails its checksum", merged->path);
}

/* The first position whose key is above KEY, or also equal to it if INCLUSIVE.  */
static bool bisect(const struct merged *merged, uint64_t key, bool inclusive, uint64_t *position,
                   char **error)
{
    uint64_t low = 0, high = merged->n_entries;
    while (low < high) {
        uint64_t middle = low + (high - low) / 2;
        struct entry entry;
        if (!read_entry(merged, middle, &entry, error))
            return false;
        if (entry.key > key || (inclusive && entry.key == key))
            high = middle;
        else
            low = middle + 1;
    }
    *position = low;
    return true;
}

bool merged_find(const struct merged *merged, uint64_t key, struct entries *found, char **error)
{
    uint64_t end;
    if (!bisect(merged, key, true, &found->first, error) ||
        !bisect(merged, key, false, &end, error))
        return false;
    found->count = end - found->first;
    return true;
}

bool merged_ranking(const struct merged *merged, const struct record *record,
                    struct ranking *ranking, bool *found, char **error)
{
    struct entries entries;
    struct entry entry = {0};
    if (!merged_find(merged, key_of_ranking(record), &entries, error) ||
        (entries.count && !read_entry(merged, entries.first, &entry, error)))
        return false;
    *found = entries.count > 0;
    *ranking = ranking_unpack(entry.offset);
    return true;
}

static struct reader record_area(const struct merged *merged)
{
    size_t start = HEADER_SIZE + merged->n_entries * ENTRY_SIZE;
    return reader_of(merged->data + start, merged->size - start);
}

static bool read_record(const struct merged *merged, struct reader *reader, struct record *record,
                        char **error)
{
    const char *fault = record_decode(reader, record, NULL);
    return !fault || FAIL(error, "%s: damaged: %s", merged->path, fault);
}

bool merged_fetch(const struct merged *merged, uint64_t entry, struct record *record, char **error)
{
    struct entry found;
    if (!read_entry(merged, entry, &found, error))
        return false;
    struct reader reader = record_area(merged);
    get_part(&reader, found.offset);
    return read_record(merged, &reader, record, error);
}

bool merged_load(const struct merged *merged, struct profile *profile, char **error)
{
    struct entry entry;
    for (uint64_t i = 0; i < merged->n_entries; i++)
        if (!read_entry(merged, i, &entry, error))
            return false;

    const struct reader area = record_area(merged);
    struct reader reader = area;
    for (uint64_t i = 0; i < merged->n_records; i++) {
        struct record record;
        if (!read_record(merged, &reader, &record, error))
            return false;
        profile_add(profile, &record);
    }
    if (reader_left(&reader) ||
        !checksum_holds(hash_bytes(0, area.next, reader_left(&area)), merged->digest))
        return FAIL(error, "%s: damaged: the records do not match the header", merged->path);
    training_add(&profile->training, &merged->training);
    return true;
}
