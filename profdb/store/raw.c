#include "profdb/store/raw.h"

#include "profdb/base/bytes.h"
#include "profdb/base/error.h"
#include "profdb/base/hash.h"
#include "profdb/counters/solve.h"
#include "profdb/graph/graph.h"
#include "profdb/profile/limits.h"
#include "profdb/profile/privacy.h"
#include "profdb/store/codec.h"
#include "profdb/store/histograms.h"
#include "profdb/store/migrate.h"
#include "runtime/arena-format.h"
#include "runtime/include/arcprof-raw.h"
#include "runtime/include/arcprof.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

/* A bound under which the layout's arithmetic cannot overflow.  */
static const uint64_t size_limit = UINT64_C(1) << 36;

/* How long to wait for a reset or a pause that is under way.  One whose process was killed
   half-way never ends.  */
static const unsigned ledger_attempts = 100, ledger_wait_us = 1000;

static const struct arcprof_raw_header *header_of(const struct raw *raw)
{
    return (const struct arcprof_raw_header *)raw->mapping.data;
}

static struct arena arena_of(const struct raw *raw)
{
    return arena_at(raw->mapping.data, stored_arena_layout(header_of(raw)));
}

static bool is_stream(const struct raw *raw)
{
    return header_of(raw)->flags & ARCPROF_RAW_DUMP;
}

static uint64_t stream_sites_offset(const struct arcprof_raw_header *header)
{
    return sizeof *header + header->units_size + 8 * header->n_counters;
}

bool raw_has_magic(const struct mapping *mapping)
{
    struct reader reader = reader_of(mapping->data, mapping->size);
    for (unsigned i = 0; i < 8 && reader_left(&reader); i++)
        if (get_word(&reader, 1) != (ARCPROF_RAW_MAGIC >> 8 * i & 0xff))
            return false;
    return true;
}

static bool verify_header(const struct raw *raw, char **error)
{
    const struct arcprof_raw_header *header = header_of(raw);
    const char *path = raw->path;
    size_t size = raw->mapping.size;
    if (!raw_has_magic(&raw->mapping))
        return FAIL(error, "%s: not an arcprof raw file, or its first bytes are damaged", path);
    if (size < sizeof *header)
        return FAIL(error, "%s: cut short: its %zu bytes do not hold a header", path, size);
    if (header->version > FORMAT_VERSION)
        return FAIL(error, "%s: %s version %" PRIu64 ", and this arcprof reads up to version %d",
                    path,
                    header->check == arcprof_header_check(header)
                        ? "from a newer arcprof: it has format"
                        : "damaged, or from a newer format: it claims",
                    header->version, FORMAT_VERSION);
    if (!checksum_holds(arcprof_header_check(header), header->check) ||
        header->units_size > size_limit || header->units_size % 8 ||
        (is_stream(raw) && header->n_sites && header->version == 1) ||
        header->n_slots > ARENA_SLOT_LIMIT)
        return FAIL(error, "%s: damaged: the header fails its checksum", path);
    if (header->n_counters > COUNTER_LIMIT || header->n_sites > COUNTER_LIMIT)
        return FAIL(error, "%s: its module is past the limit of %d counters or value sites", path,
                    COUNTER_LIMIT);

    uint64_t expected = is_stream(raw) ? stream_sites_offset(header) +
                                             header->n_sites * sizeof(struct arcprof_raw_site) + 8
                                       : stored_arena_layout(header).size;
    if (size != expected)
        return FAIL(error, "%s: %s: it has %zu bytes, and should have %" PRIu64, path,
                    size < expected ? "cut short" : "damaged", size, expected);
    if (is_stream(raw))
        return true;

    struct arena arena = arena_of(raw);
    if (arena.state->slots_used == 0 || arena.state->slots_used > header->n_slots ||
        arena.state->paused > 1 || (arena.state->paused && !arena.state->generation) ||
        arena.locks[0].backed != 1)
        return FAIL(error, "%s: damaged: the state of its slots is impossible", path);
    return true;
}

bool raw_open(struct raw *raw, const char *path, bool writable, char **error)
{
    raw->path = path;
    if (!file_map(&raw->mapping, path, writable, error))
        return false;
    /* Read-ahead would fill the holes with pages that nobody wants.  */
    madvise(raw->mapping.data, raw->mapping.size, MADV_RANDOM);
    if (verify_header(raw, error))
        return true;
    raw_close(raw);
    return false;
}

void raw_close(struct raw *raw)
{
    file_unmap(&raw->mapping);
}

bool raw_is_live(const struct raw *raw)
{
    if (is_stream(raw))
        return false;
    struct arena arena = arena_of(raw);
    return arena_users(&arena) > 0;
}

uint64_t raw_stamp(const struct raw *raw)
{
    uint64_t stamp = header_of(raw)->check;
    if (is_stream(raw))
        return hash_bytes(stamp, raw->mapping.data + raw->mapping.size - 8, 8);
    const struct arena_state *state = arena_of(raw).state;
    stamp = hash_word(hash_word(stamp, state->starts), state->generation);
    return raw_is_live(raw) ? stamp : hash_word(hash_word(stamp, state->claims), state->ends);
}

static void read_arena(const struct raw *raw, uint64_t *values, struct training *training)
{
    struct arena arena = arena_of(raw);
    const struct arena_state *state = arena.state;
    for (unsigned attempt = 0; attempt < ledger_attempts; attempt++) {
        uint64_t generation = state->generation;
        for (uint64_t i = 0; i < arena.header->n_counters; i++)
            values[i] = arena_value(&arena, i);
        if (generation % 2 == 0 && generation == state->generation)
            break;
        usleep(ledger_wait_us);
    }
    *(arena.header->flags & ARCPROF_RAW_LIBRARY ? &training->library_loads : &training->runs) =
        state->starts;
    training->unfinished = difference_or_zero(count_add(state->starts, state->forks), state->ends);
    training->shortfalls = state->shortfalls;
}

static const char *read_stream(const struct raw *raw, uint64_t *values, struct training *training)
{
    const struct arcprof_raw_header *header = header_of(raw);
    struct reader reader = reader_of(raw->mapping.data, raw->mapping.size);
    get_part(&reader, sizeof *header + header->units_size);
    uint64_t check = 0;
    for (uint64_t i = 0; i < header->n_counters; i++) {
        values[i] = get_word(&reader, 8);
        check = arcprof_mix(check, values[i]);
    }
    while (reader_left(&reader) > 8)
        check = arcprof_mix(check, get_word(&reader, 8));
    training->runs = 1;
    return checksum_holds(check, get_word(&reader, 8)) ? NULL : "the counters fail their checksum";
}

static void read_site(const struct raw *raw, uint64_t number, struct value_site *site)
{
    if (!is_stream(raw)) {
        struct arena arena = arena_of(raw);
        stored_histograms_read(&arena, number, site);
        return;
    }
    const struct arcprof_raw_site *sites =
        (const void *)(raw->mapping.data + stream_sites_offset(header_of(raw)));
    site->total = sites[number].total;
    for (unsigned i = 0; i < ARCPROF_SITE_VALUES; i++)
        site_add_value(site, (struct value_count){sites[number].values[i].value,
                                                  sites[number].values[i].weight, false});
}

/* The counters and the sites of a unit that its records have not yet taken.  */
struct readings {
    const uint64_t *counters;
    uint64_t n_counters, next_site, n_sites;
};

static bool take_readings(const struct raw *raw, struct record *record, const struct plan *plan,
                          struct readings *left)
{
    if (plan->n_counters > left->n_counters || record->sites.count > left->n_sites)
        return false;
    if (!solve_counts(&record->graph, plan, left->counters))
        record->flags |= RECORD_REPAIRED;
    left->counters += plan->n_counters;
    left->n_counters -= plan->n_counters;
    for (uint32_t i = 0; i < record->sites.count; i++, left->n_sites--)
        read_site(raw, left->next_site++, &record->sites.items[i]);
    return true;
}

/* Where records go: with their counts to a profile, or else to a visitor.  */
struct destination {
    struct profile *profile;
    raw_visitor *visit;
    void *context;
    const uint64_t *values; /* Of all the module's counters.  */
    bool refines;
};

static const char *read_unit(const struct raw *raw, struct reader records, struct readings left,
                             struct destination *to)
{
    /* No record is as short as the padding at the end.  */
    while (reader_left(&records) >= 8) {
        struct record record;
        struct plan plan;
        const char *fault = record_decode(&records, &record, &plan);
        if (fault)
            return fault;
        uint64_t first_counter = (uint64_t)(left.counters - to->values);
        bool fits = take_readings(raw, &record, &plan, &left);
        to->refines = record_is_late(&record);
        if (fits && to->profile)
            profile_add(to->profile, &record);
        else if (fits)
            to->visit(to->context, &record, &plan, first_counter);
        record_free(&record);
        plan_free(&plan);
        if (!fits)
            return "a record has more counters or sites than its unit";
    }
    bool whole = !left.n_counters && !left.n_sites && !get_word(&records, reader_left(&records));
    return whole ? NULL : "a unit is malformed";
}

static const char *read_units(const struct raw *raw, struct destination *to)
{
    const struct arcprof_raw_header *header = header_of(raw);
    struct reader units = reader_of(header + 1, header->units_size);
    uint64_t module = 0;
    while (reader_left(&units)) {
        struct arcprof_raw_unit unit;
        unit.digest = get_word(&units, 8);
        unit.first_counter = get_word(&units, 8);
        unit.n_counters = get_word(&units, 8);
        unit.first_site = get_word(&units, 8);
        unit.n_sites = get_word(&units, 8);
        unit.records_size = get_word(&units, 8);
        struct reader records = get_part(&units, unit.records_size);
        if (units.failed || count_add(unit.first_counter, unit.n_counters) > header->n_counters ||
            count_add(unit.first_site, unit.n_sites) > header->n_sites)
            return "a unit is out of bounds";
        struct readings readings = {to->values + unit.first_counter, unit.n_counters,
                                    unit.first_site, unit.n_sites};
        const char *fault = read_unit(raw, records, readings, to);
        if (fault)
            return fault;
        module = arcprof_mix_unit(module, &unit);
    }
    return checksum_holds(module, header->module) ? NULL : "the units fail their checksum";
}

/* The sites are left with the weights of their samples.  */
static bool load(const struct raw *raw, struct profile *profile, char **error)
{
    uint64_t *values = XNEWVEC(uint64_t, header_of(raw)->n_counters);
    struct training training = {0};
    const char *fault = NULL;
    if (is_stream(raw))
        fault = read_stream(raw, values, &training);
    else
        read_arena(raw, values, &training);
    struct profile module = {0};
    struct destination to = {&module, .values = values};
    fault = fault ? fault : read_units(raw, &to);
    if (header_of(raw)->flags & ARCPROF_RAW_LIBRARY)
        mark_as_one_library(module.records, module.n_records);
    profile_absorb(profile, &module, 1);
    if (to.refines) {
        training.refining_runs = count_add(training.runs, training.library_loads);
        training.runs = training.library_loads = 0;
    }
    training_add(&profile->training, &training);
    free(values);
    return !fault || FAIL(error, "%s: damaged: %s", raw->path, fault);
}

bool raw_load(const char *const *paths, size_t n_paths, struct profile *profile, char **error)
{
    struct profile pool = {0};
    bool loaded = true, is_whole = false;
    for (size_t i = 0; loaded && i < n_paths; i++) {
        struct raw raw;
        loaded = raw_open(&raw, paths[i], false, error);
        if (loaded) {
            is_whole |= keeps_every_value(header_of(&raw)->version);
            loaded = load(&raw, &pool, error);
            raw_close(&raw);
        }
    }
    uint64_t weight = profile_summary(&pool).weight;
    for (size_t i = 0; i < pool.n_records; i++) {
        histograms_scale(&pool.records[i]);
        if (!is_whole)
            drop_private_values(&pool.records[i], weight);
    }
    profile_absorb(profile, &pool, 1);
    return loaded;
}

bool raw_visit(const struct raw *raw, raw_visitor *visit, void *context, char **error)
{
    uint64_t *zeros = XCNEWVEC(uint64_t, header_of(raw)->n_counters);
    const char *fault = read_units(raw, &(struct destination){NULL, visit, context, zeros, false});
    free(zeros);
    return !fault || FAIL(error, "%s: damaged: %s", raw->path, fault);
}

bool raw_command(const struct raw *raw, int command, char **error)
{
    if (is_stream(raw))
        return FAIL(error, "%s: a freestanding program's dump cannot be changed", raw->path);
    struct arena arena = arena_of(raw);
    int fd = open(raw->path, O_RDWR | O_CLOEXEC);
    if (fd < 0)
        return FAIL_SYSTEM(error, raw->path, "cannot open");
    size_t ledger_size = AREA_FIRST_SLOT * arena.layout.area_size;
    errno = flock(fd, LOCK_EX) != 0
                ? errno
                : posix_fallocate(fd, (off_t)arena.layout.areas, (off_t)ledger_size);
    bool ready = errno == 0 || FAIL_SYSTEM(error, raw->path, "cannot write");
    if (ready && command == ARCPROF_RESET) {
        memset(arena_area(&arena, AREA_KEPT), 0, arena.layout.area_size);
        stored_histograms_clear(&arena);
    }
    if (ready)
        arena_command(&arena, (enum arcprof_command)command);
    close(fd);
    return ready;
}
