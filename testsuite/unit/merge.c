/* Merging profiles: the sums, the canonical bytes, the summary and the index.  */
#include "testsuite/unit/support/check.h"
#include "testsuite/unit/support/random-record.h"

#include <libiberty.h>
#include <stdlib.h>

enum {
    N_INPUTS = 6,
    N_SEEDS = 500
};

/* As the tool does for each file that it is given.  */
static void add_file(struct check *check, struct profile *sum, const struct writer *file,
                     uint64_t weight)
{
    struct merged merged;
    struct profile addend = {0};
    char *error = NULL;
    bool loaded = merged_open(&merged, "input", file->data, file->size, &error) &&
                  merged_load(&merged, &addend, &error);
    check_that(check, loaded, "%s", loaded ? "" : error);
    profile_absorb(sum, &addend, weight);
    free(error);
}

static struct writer random_file(struct rng *rng)
{
    struct profile profile = {0};
    random_profile(&profile, rng, rng_below(rng, 12));
    return finish_profile(&profile);
}

static void any_grouping_is_canonical(struct check *check)
{
    struct rng rng = {check->seed};
    struct writer files[N_INPUTS];
    struct profile sum = {0};

    for (unsigned i = 0; i < N_INPUTS; i++) {
        files[i] = random_file(&rng);
        add_file(check, &sum, &files[i], 1);
    }
    struct writer at_once = finish_profile(&sum);

    /* Replaces a random group by its merged file, until one file is left.  */
    for (unsigned n = N_INPUTS; n > 1; n++) {
        for (unsigned group = 2 + rng_below(&rng, n - 1); group > 0; group--) {
            unsigned i = rng_below(&rng, n);
            add_file(check, &sum, &files[i], 1);
            free(files[i].data);
            files[i] = files[--n];
        }
        files[n] = finish_profile(&sum);
    }
    CHECK(check, same_bytes(&files[0], &at_once));
    free(files[0].data);
    free(at_once.data);
}

static void one_input_is_unchanged(struct check *check)
{
    struct rng rng = {check->seed};
    struct writer file = random_file(&rng);
    struct profile sum = {0};

    add_file(check, &sum, &file, 1);
    struct writer again = finish_profile(&sum);
    CHECK(check, same_bytes(&again, &file));
    free(again.data);
    free(file.data);
}

static void weight_is_repetition(struct check *check)
{
    struct rng rng = {check->seed};
    struct writer file = random_file(&rng);
    struct profile weighted = {0}, repeated = {0};

    add_file(check, &weighted, &file, 3);
    for (unsigned i = 0; i < 3; i++)
        add_file(check, &repeated, &file, 1);
    /* A weight changes what the runs count for, but not how many there were.  */
    CHECK_EQUAL(check, 3 * weighted.training.runs, repeated.training.runs);
    profile_sort(&weighted);
    profile_sort(&repeated);
    if (CHECK_EQUAL(check, weighted.n_records, repeated.n_records))
        for (size_t i = 0; i < weighted.n_records; i++)
            CHECK(check, same_record(&weighted.records[i], &repeated.records[i]));
    profile_free(&weighted);
    profile_free(&repeated);
    free(file.data);
}

/* Adds a function that was entered COUNT times and never got past its first block.  */
static void add_function(struct profile *profile, uint64_t body, const char *name, uint64_t unit,
                         uint64_t count)
{
    struct record record = random_record(body, name, unit);
    record.graph.arcs[0].count = count;
    record.graph.blocks[GRAPH_ENTRY].count = record.graph.blocks[GRAPH_FIRST_BLOCK].count = count;
    profile_add(profile, &record);
}

static void only_equals_are_summed(struct check *check)
{
    struct profile profile = {0};
    add_function(&profile, 1, "g", 0, 1);
    add_function(&profile, 1, "f", 7, 2);
    add_function(&profile, 1, "f", 5, 4);
    add_function(&profile, 2, "f", 7, 8);
    add_function(&profile, 1, "f", 5, 16);
    profile_sort(&profile);

    const struct record *records = profile.records;
    if (CHECK_EQUAL(check, profile.n_records, 4)) {
        CHECK_EQUAL(check, record_entry_count(&records[0]), 4 + 16);
        CHECK_EQUAL(check, graph_weight(&records[0].graph), 4 + 16);
        CHECK(check, records[1].checksum < records[2].checksum);
        CHECK_EQUAL(check, record_entry_count(&records[3]), 1);
    }
    profile_free(&profile);
}

static void sums_saturate(struct check *check)
{
    struct profile sum = {.training.runs = UINT64_MAX}, addend = {.training.runs = 2};
    add_function(&sum, 1, "added", 0, UINT64_MAX - 1);
    add_function(&addend, 1, "added", 0, 1);
    add_function(&addend, 1, "multiplied", 0, UINT64_C(1) << 63);
    profile_absorb(&sum, &addend, 2);

    CHECK_EQUAL(check, sum.n_records, 2);
    for (size_t i = 0; i < sum.n_records; i++) {
        CHECK_EQUAL(check, record_entry_count(&sum.records[i]), UINT64_MAX);
        CHECK_EQUAL(check, sum.records[i].graph.blocks[GRAPH_FIRST_BLOCK].count, UINT64_MAX);
    }
    CHECK_EQUAL(check, sum.training.runs, UINT64_MAX);
    CHECK_EQUAL(check, profile_summary(&sum).weight, UINT64_MAX);
    profile_free(&sum);
}

/* The largest counts become 2^64 as doubles.  */
static void rounding_saturates(struct check *check)
{
    volatile uint64_t largest = UINT64_MAX;
    CHECK_EQUAL(check, count_of((double)largest), UINT64_MAX);
    CHECK_EQUAL(check, count_of(2.5), 3);
}

static struct summary summarise(uint64_t heavy, uint64_t light)
{
    struct profile profile = {0};
    add_function(&profile, 1, "light", 0, light);
    add_function(&profile, 1, "heavy", 0, heavy);
    add_function(&profile, 1, "unused", 0, 0);
    struct summary summary = profile_summary(&profile);
    profile_free(&profile);
    return summary;
}

/* The threshold is stored, so rounding at the boundary would make the bytes depend on the host.  */
static void hot_threshold_is_exact(struct check *check)
{
    struct rng rng = {check->seed};
    uint64_t percent = 1 + (rng_next(&rng) >> (7 + rng_below(&rng, 57)));

    struct summary summary = summarise(99 * percent, percent);
    CHECK_EQUAL(check, summary.weight, 100 * percent);
    CHECK_EQUAL(check, summary.max_count, 99 * percent);
    CHECK(check, summary_is_hot(&summary, 99 * percent) && !summary_is_hot(&summary, percent));

    summary = summarise(99 * percent - 1, percent);
    CHECK(check, summary_is_hot(&summary, percent) && !summary_is_hot(&summary, 0));
}

/* How many of the records under KEY equal WANTED.  */
static unsigned n_listed(const struct merged *merged, uint64_t key, const struct record *wanted)
{
    struct entries found = {0};
    char *error = NULL;
    unsigned n = 0;
    merged_find(merged, key, &found, &error);
    for (uint64_t i = 0; i < found.count && !error; i++) {
        struct record record;
        if (merged_fetch(merged, found.first + i, &record, &error)) {
            n += same_record(&record, wanted);
            record_free(&record);
        }
    }
    free(error);
    return n;
}

/* Enough records that the profile's array and hash table grow several times.  */
static void index_finds_every_record(struct check *check)
{
    enum {
        N_FUNCTIONS = 400
    };
    struct profile profile = {0};
    struct writer file = {0};
    struct merged merged;
    char *error = NULL;

    for (unsigned i = 0; i < 2 * N_FUNCTIONS; i++) {
        unsigned function = i % N_FUNCTIONS;
        char *name = xasprintf("f%u", function / 2);
        add_function(&profile, function / 3, name, function % 2, 1);
        free(name);
    }
    CHECK_EQUAL(check, profile.n_records, N_FUNCTIONS);
    merged_encode(&file, &profile, 0);
    CHECK(check, merged_open(&merged, "file", file.data, file.size, &error));
    for (size_t i = 0; i < profile.n_records && !check->failed; i++) {
        const struct record *record = &profile.records[i];
        uint64_t name = name_hash(record->name);
        CHECK_EQUAL(check, record_entry_count(record), 2);
        CHECK_EQUAL(check, n_listed(&merged, key_of_name(name), record), 1);
        CHECK_EQUAL(check, n_listed(&merged, key_of_shape(record->source.shape), record), 1);
        CHECK_EQUAL(check, n_listed(&merged, key_of_local(name, 1), record), record->unit);
        CHECK_EQUAL(check, n_listed(&merged, key_of_name(name + 1), record), 0);
    }
    profile_free(&profile);
    free(file.data);
    free(error);
}

int main(void)
{
    struct check_suite suite = {0};

    check_run(&suite, "only equal records are summed", only_equals_are_summed);
    check_run(&suite, "sums saturate", sums_saturate);
    check_run(&suite, "rounding saturates", rounding_saturates);
    check_run(&suite, "the index finds every record", index_finds_every_record);
    check_run_seeds(&suite, "any order and grouping give the same bytes", any_grouping_is_canonical,
                    N_SEEDS);
    check_run_seeds(&suite, "merging one file changes nothing", one_input_is_unchanged, N_SEEDS);
    check_run_seeds(&suite, "a weight counts as repetition", weight_is_repetition, N_SEEDS);
    check_run_seeds(&suite, "the hot threshold is exact", hot_threshold_is_exact, N_SEEDS);
    return check_exit_status(&suite);
}
