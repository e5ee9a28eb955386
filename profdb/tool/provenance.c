#include "profdb/tool/provenance.h"

#include "profdb/base/bytes.h"
#include "profdb/base/compare.h"
#include "profdb/store/database.h"
#include "profdb/store/manifest.h"
#include "profdb/tool/cli.h"

#include <libiberty.h>
#include <stdlib.h>

static const struct {
    const char *key, *fault;
} provenances[] = {
    [BUILT_FROM_IT] = {"this", NULL},
    [BUILT_WITHOUT_FLAGS] = {"no flags", "built without arcprof's flags"},
    [BUILT_WITHOUT_PROFILE] =
        {"none", "it names no profile: it was built without use=, or by an older arcprof"},
    [BUILT_TO_COUNT] =
        {"training",
         "it counts, as a training or refining build does; build all of it again with use="},
    [BUILT_FROM_ANOTHER] =
        {"another",
         "built from another profile, or from this one before it changed; build it again"},
    [BUILT_FROM_SEVERAL] = {"several",
                            "only some of it was built from this profile: that changed during the "
                            "build, or older objects were kept; build all of it again"},
    [NOT_YET_LINKED] = {"unknown",
                        "its -flto objects have no code yet; check what is linked from them"},
    [LINKED_WITHOUT_FLAGS] =
        {"not linked",
         "its -flto link lacked arcprof's flags; libtool needs those of 'arcprof flags --libtool'"},
};

struct other_profile {
    uint64_t digest;
    size_t n_records, n_shared;
};

static bool is_use(const struct manifest_entry *entry)
{
    return entry->kind == MANIFEST_EXACT || entry->kind == MANIFEST_MATCHED;
}

static struct other_profile *find_other(struct writer *others, uint64_t digest)
{
    for (size_t offset = 0;; offset += sizeof(struct other_profile)) {
        if (offset == others->size)
            put_bytes(others, &(struct other_profile){digest, 0, 0}, sizeof(struct other_profile));
        struct other_profile *other = (struct other_profile *)(others->data + offset);
        if (other->digest == digest)
            return other;
    }
}

/* A library from another project may bring its own profile, which has other functions.  */
static bool has_rival(const struct manifest_entry *entries, size_t count,
                      const struct profile *profile, uint64_t digest)
{
    uint64_t *ids = XNEWVEC(uint64_t, profile->n_records);
    for (size_t i = 0; i < profile->n_records; i++)
        ids[i] = record_id(&profile->records[i]);
    qsort(ids, profile->n_records, sizeof *ids, by_first_word);
    struct writer others = {0};
    struct other_profile *other = NULL;
    for (const struct manifest_entry *entry = entries; entry < entries + count; entry++)
        if (entry->kind == MANIFEST_PROFILE) {
            other = entry->record == digest ? NULL : find_other(&others, entry->record);
        } else if (other && is_use(entry)) {
            other->n_records++;
            other->n_shared +=
                bsearch(entry, ids, profile->n_records, sizeof *ids, by_first_word) != NULL;
        }
    bool found = false;
    for (size_t i = 0; i < others.size / sizeof *other; i++) {
        other = (struct other_profile *)others.data + i;
        found |= 2 * other->n_shared >= other->n_records;
    }
    free(others.data);
    free(ids);
    return found;
}

/* ENTRIES are those of one binary's manifests, in order.  */
static enum provenance find_provenance(const struct manifest_entry *entries, size_t count,
                                       const struct profile *profile, uint64_t digest)
{
    bool has_this = false, has_any = false, counts = false, is_unlinked = false;
    for (size_t i = 0; i < count; i++) {
        has_any |= entries[i].kind == MANIFEST_PROFILE;
        has_this |= entries[i].kind == MANIFEST_PROFILE && entries[i].record == digest;
        counts |= entries[i].kind == MANIFEST_INSTRUMENTED;
        is_unlinked |= entries[i].kind == MANIFEST_UNLINKED;
    }
    return counts                                       ? BUILT_TO_COUNT
           : !has_any                                   ? BUILT_WITHOUT_PROFILE
           : !has_this                                  ? BUILT_FROM_ANOTHER
           : has_rival(entries, count, profile, digest) ? BUILT_FROM_SEVERAL
           : is_unlinked                                ? LINKED_WITHOUT_FLAGS
                                                        : BUILT_FROM_IT;
}

static void drop_other_profiles(struct manifest *manifest, size_t first, uint64_t digest)
{
    size_t kept = first;
    bool is_other = false;
    for (size_t i = first; i < manifest->n_entries; i++) {
        struct manifest_entry entry = manifest->entries[i];
        is_other = entry.kind == MANIFEST_PROFILE ? entry.record != digest : is_other;
        if (!is_other || !(is_use(&entry) || entry.kind == MANIFEST_UNPROFILED))
            manifest->entries[kept++] = entry;
    }
    manifest->n_entries = kept;
}

uint64_t digest_of(const char *path)
{
    struct database database;
    char *error;
    if (!database_open(&database, path, KEEP_LIVE_SNAPSHOT, &error))
        die("%s", error);
    uint64_t digest = database.merged.digest;
    database_close(&database);
    return digest;
}

struct binary judge_binary(struct binaries *binaries, const char *path,
                           const struct profile *profile, uint64_t digest)
{
    struct manifest *manifest = &binaries->manifest;
    size_t first = manifest->n_entries;
    struct binary binary = {path, .provenance = BUILT_WITHOUT_FLAGS};
    if (binaries_read(binaries, path))
        binary.provenance = find_provenance(manifest->entries + first, manifest->n_entries - first,
                                            profile, digest);
    else if (binaries->has_lto_object)
        binary.provenance = NOT_YET_LINKED;
    for (size_t i = first; i < manifest->n_entries; i++)
        binary.has_unoptimised_unit |=
            manifest->entries[i].kind == MANIFEST_PROFILE && manifest->entries[i].recovered == 0;
    binary.ordered = binaries->ordered;
    drop_other_profiles(manifest, first, digest);
    return binary;
}

const char *provenance_key(enum provenance provenance)
{
    return provenances[provenance].key;
}

const char *provenance_fault(enum provenance provenance)
{
    return provenances[provenance].fault;
}
