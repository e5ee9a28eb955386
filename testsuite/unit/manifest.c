/* Manifests, alone and as the linker concatenates them.  */
#include "profdb/store/manifest.h"
#include "testsuite/unit/support/check.h"
#include "testsuite/unit/support/random-graph.h"

#include <stdlib.h>

enum {
    WHOLE_SHARE = 10000, /* Shares are kept in these parts.  */
    N_SEEDS = 500
};

static void append_unit(struct writer *section, const struct manifest_entry *entries, size_t n)
{
    struct manifest manifest = {0};
    for (size_t i = 0; i < n; i++)
        manifest_add(&manifest, entries[i]);
    manifest_encode(section, &manifest);
    free(manifest.entries);
}

static bool decodes(const uint8_t *data, size_t size)
{
    struct manifest manifest = {0};
    bool decoded = manifest_decode(reader_of(data, size), &manifest);
    free(manifest.entries);
    return decoded;
}

static void linked_units_survive(struct check *check)
{
    enum {
        N_ENTRIES = 60
    };
    struct rng rng = {check->seed};
    struct manifest_entry entries[N_ENTRIES];
    struct writer section = {0};
    struct manifest linked = {0};

    for (size_t i = 0; i < N_ENTRIES; i++) {
        entries[i].record = rng_next(&rng);
        entries[i].kind = rng_below(&rng, MANIFEST_EXACT + 1);
        entries[i].recovered = (double)rng_below(&rng, WHOLE_SHARE + 1) / WHOLE_SHARE;
    }
    /* Some units are empty.  */
    for (size_t first = 0, n; first < N_ENTRIES; first += n) {
        n = rng_below(&rng, N_ENTRIES - first + 1);
        append_unit(&section, entries + first, n);
    }

    CHECK(check, manifest_decode(reader_of(section.data, section.size), &linked));
    if (CHECK_EQUAL(check, linked.n_entries, N_ENTRIES))
        for (size_t i = 0; i < N_ENTRIES; i++) {
            CHECK_EQUAL(check, linked.entries[i].record, entries[i].record);
            CHECK_EQUAL(check, linked.entries[i].kind, entries[i].kind);
            CHECK(check, linked.entries[i].recovered == entries[i].recovered);
        }
    free(linked.entries);
    free(section.data);
}

static const struct manifest_entry sample[] = {
    {1, MANIFEST_EXACT, 1}, {2, MANIFEST_MATCHED, 0.5}, {3, MANIFEST_INSTRUMENTED, 0}};

static void every_flip_is_refused(struct check *check)
{
    struct writer section = {0};
    append_unit(&section, sample, 2);
    append_unit(&section, sample + 2, 1);
    for (size_t bit = 0; bit < 8 * section.size; bit++) {
        section.data[bit / 8] ^= 1 << bit % 8;
        check_that(check, !decodes(section.data, section.size), "bit %zu", bit);
        section.data[bit / 8] ^= 1 << bit % 8;
    }
    free(section.data);
}

static void only_whole_units_are_read(struct check *check)
{
    struct writer section = {0};
    append_unit(&section, sample, 2);
    size_t first_size = section.size;
    append_unit(&section, sample + 2, 1);
    for (size_t size = 0; size <= section.size; size++) {
        bool is_whole = size == 0 || size == first_size || size == section.size;
        check_that(check, decodes(section.data, size) == is_whole, "size %zu", size);
    }
    free(section.data);
}

static void impossible_entries_are_refused(struct check *check)
{
    static const struct manifest_entry entries[] = {{1, MANIFEST_OWN + 1, 0},
                                                    {1, MANIFEST_MATCHED, 1.5}};
    for (size_t i = 0; i < 2; i++) {
        struct writer section = {0};
        append_unit(&section, &entries[i], 1);
        CHECK(check, !decodes(section.data, section.size));
        free(section.data);
    }
}

int main(void)
{
    struct check_suite suite = {0};

    check_run_seeds(&suite, "linked manifests survive", linked_units_survive, N_SEEDS);
    check_run(&suite, "every flipped bit of a manifest is refused", every_flip_is_refused);
    check_run(&suite, "only whole manifests are read", only_whole_units_are_read);
    check_run(&suite, "impossible entries are refused", impossible_entries_are_refused);
    return check_exit_status(&suite);
}
