/* What became of each record.  A manifest names those that a compile used.  Any other is judged
   by its company: the records of the same name, and those of the same unit.  */
#include "profdb/tool/outcomes.h"

#include "profdb/base/bytes.h"
#include "profdb/base/compare.h"
#include "profdb/base/hash.h"
#include "profdb/store/manifest.h"

#include <fnmatch.h>
#include <libiberty.h>
#include <stdlib.h>

/* Sets of words are kept in writers, and sorted before they are searched.  */
static void set_add(struct writer *set, uint64_t word)
{
    put_bytes(set, &word, sizeof word);
}

static void set_sort(struct writer *set)
{
    if (set->size)
        qsort(set->data, set->size / sizeof(uint64_t), sizeof(uint64_t), by_first_word);
}

static bool set_has(const struct writer *set, uint64_t word)
{
    return set->size &&
           bsearch(&word, set->data, set->size / sizeof word, sizeof word, by_first_word);
}

/* Equal for the functions of one unit.  A unit that defines only main has an empty sketch.  */
static uint64_t unit_key(const struct record *record)
{
    return sketch_is_empty(&record->sketch) ? hash_string(0, record->file)
                                            : hash_bytes(0, record->sketch.bytes, SKETCH_SIZE);
}

/* A function of a header has the sketch of any one unit that included it, perhaps of another
   program.  */
static bool speaks_for_unit(const struct record *record)
{
    return fnmatch("@(*.h|*.hh|*.hpp|*.hxx|*.h++|*.H|*.tcc|*.in[cl]|*.ipp|+([!.]))",
                   lbasename(record->file), FNM_EXTMATCH) != 0;
}

/* So has one of a source file that tests include.  */
static uint64_t key_of_file(const struct record *record)
{
    return hash_string(unit_key(record), lbasename(record->file));
}

/* Two bodies of one function agree in this, or in their places.  */
static uint64_t key_by_unit(const struct record *record)
{
    return hash_word(name_hash(record->name), unit_key(record));
}

/* Several units may use one record, as they may each have a copy of an inline function.  The
   best use stands for them all.  */
static int by_record_then_use(const void *left, const void *right)
{
    const struct manifest_entry *a = left, *b = right;
    int order = by_first_word(a, b);
    order = order ? order : (int)b->kind - (int)a->kind;
    return order ? order : ORDER(b->recovered, a->recovered);
}

static void keep_best_uses(struct manifest *manifest)
{
    if (manifest->n_entries == 0)
        return;
    struct manifest_entry *entries = manifest->entries;
    qsort(entries, manifest->n_entries, sizeof *entries, by_record_then_use);
    size_t kept = 1;
    for (size_t i = 1; i < manifest->n_entries; i++)
        if (entries[i].record != entries[kept - 1].record)
            entries[kept++] = entries[i];
    manifest->n_entries = kept;
}

static const struct manifest_entry *find_entry(const struct manifest *manifest, uint64_t word)
{
    return manifest->n_entries ? bsearch(&word, manifest->entries, manifest->n_entries,
                                         sizeof *manifest->entries, by_first_word)
                               : NULL;
}

static bool has_entry(const struct manifest *manifest, uint64_t word, enum manifest_kind kind)
{
    const struct manifest_entry *entry = find_entry(manifest, word);
    return entry && entry->kind == kind;
}

static struct record_outcome named_outcome(const struct manifest *manifest, uint64_t id)
{
    static const enum outcome outcomes[] = {[MANIFEST_NOT_OFFERED] = OUTCOME_NOT_OFFERED,
                                            [MANIFEST_INSTRUMENTED] = OUTCOME_INSTRUMENTED,
                                            [MANIFEST_MATCHED] = OUTCOME_MATCHED,
                                            [MANIFEST_EXACT] = OUTCOME_EXACT};
    const struct manifest_entry *entry = find_entry(manifest, id);
    /* The later kinds are not those of records, whatever their ids.  */
    if (!entry || entry->kind >= ARRAY_SIZE(outcomes))
        return (struct record_outcome){.outcome = OUTCOME_NOT_OFFERED};
    return (struct record_outcome){outcomes[entry->kind], entry->recovered, .present = true};
}

struct record_outcome *find_outcomes(const struct profile *profile, struct binaries *binaries)
{
    struct record_outcome *found = XNEWVEC(struct record_outcome, profile->n_records);
    keep_best_uses(&binaries->manifest);
    struct writer named = {0};
    for (size_t i = 0; i < profile->n_records; i++) {
        const struct record *record = &profile->records[i];
        found[i] = named_outcome(&binaries->manifest, record_id(record));
        found[i].is_unedited =
            has_entry(&binaries->manifest, record->text, MANIFEST_UNEDITED) ||
            has_entry(&binaries->manifest, reinlined_word(record_id(record)), MANIFEST_REINLINED);
        found[i].present |=
            has_entry(&binaries->manifest, own_word(record_id(record)), MANIFEST_OWN);
        if (found[i].present) {
            set_add(&named, name_hash(record->name));
            set_add(&named, record_place(record));
            set_add(&named, key_by_unit(record));
        }
        if (found[i].present && speaks_for_unit(record))
            set_add(&named, key_of_file(record));
    }
    set_sort(&named);
    set_sort(&binaries->symbols);

    /* A unit built without the flags shows only in the symbols, and then not what it inlined.  */
    struct writer linked = {0};
    for (size_t i = 0; i < profile->n_records; i++) {
        const struct record *record = &profile->records[i];
        if (found[i].present)
            continue;
        if (set_has(&named, record_place(record)) || set_has(&named, key_by_unit(record)))
            found[i].outcome = OUTCOME_SUPERSEDED;
        else if (set_has(&named, key_of_file(record)))
            found[i].outcome = OUTCOME_GONE;
        uint64_t name = name_hash(record->name);
        found[i].present = set_has(&binaries->symbols, name) && !set_has(&named, name);
        if (found[i].present)
            set_add(&linked, unit_key(record));
        found[i].present |= found[i].outcome != OUTCOME_SUPERSEDED &&
                            has_entry(&binaries->manifest, record_place(record), MANIFEST_DEFINED);
    }
    set_sort(&linked);
    for (size_t i = 0; i < profile->n_records; i++)
        found[i].present |= found[i].outcome == OUTCOME_NOT_OFFERED &&
                            set_has(&linked, unit_key(&profile->records[i]));
    free(linked.data);
    free(named.data);
    return found;
}

struct record_outcome late_outcome(const struct binaries *binaries, const struct record *record)
{
    return named_outcome(&binaries->manifest, record_id(record));
}

const char *outcome_name(const struct record_outcome *found)
{
    static const char *const names[] = {[OUTCOME_EXACT] = "exact",
                                        [OUTCOME_MATCHED] = "changed",
                                        [OUTCOME_INSTRUMENTED] = "instrumented",
                                        [OUTCOME_SUPERSEDED] = "superseded",
                                        [OUTCOME_GONE] = "removed",
                                        [OUTCOME_NOT_OFFERED] = "never offered"};
    bool differs = found->outcome == OUTCOME_MATCHED || found->outcome == OUTCOME_GONE;
    return differs && found->is_unedited ? "other options" : names[found->outcome];
}
