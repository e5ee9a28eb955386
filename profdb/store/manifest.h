/* The manifest: what each compile did with the profile, left in a section of the object that is
   not loaded.  The linker concatenates the units' manifests; check and prune read them.  */
#ifndef ARCPROF_STORE_MANIFEST_H
#define ARCPROF_STORE_MANIFEST_H

#include "profdb/base/bytes.h"

#define MANIFEST_SECTION ".arcprof.manifest"

/* From the least use of a record to the most.  */
enum manifest_kind {
    MANIFEST_NOT_OFFERED,  /* No manifest names it.  */
    MANIFEST_INSTRUMENTED, /* The binary counts into it.  */
    MANIFEST_MATCHED,      /* It is for another graph, and was carried over as far as possible.  */
    MANIFEST_EXACT,
    /* The rest are not of a record's use, and each has its own word in place of the record's.  */
    MANIFEST_GUIDED,     /* A line of a guide, which was applied.  */
    MANIFEST_RANKED,     /* A rank_word, for a hot function.  */
    MANIFEST_PROFILE,    /* The digest of the profile that the following entries come from.  */
    MANIFEST_UNLINKED,   /* Nothing: an LTO link compiled the unit without the plugin.  */
    MANIFEST_UNPROFILED, /* The remark_key of a function with no record.  */
    MANIFEST_UNEDITED,  /* The text of a unit that was trained as it is, but with other options.  */
    MANIFEST_REINLINED, /* The reinlined_word of a record whose function only inlines otherwise.  */
    MANIFEST_DEFINED,   /* The record_place of a function, where no profile was used.  */
    MANIFEST_OWN /* The own_word of the record that a function would have, and was not given.  */
};

struct manifest_entry {
    uint64_t record; /* record_id.  It comes first, as searches take it for the whole.  */
    enum manifest_kind kind;
    /* From 0 to 1.  For MANIFEST_MATCHED, the share of its weight; for MANIFEST_UNPROFILED, its
       size as a share of the greatest; for MANIFEST_PROFILE, 0 at -O0.  */
    double recovered;
};

enum {
    GREATEST_UNPROFILED_SIZE = 10000
};

static inline uint64_t reinlined_word(uint64_t record)
{
    return ~record;
}

static inline uint64_t own_word(uint64_t record)
{
    return record + 1;
}

/* The high bits of a name's hash, and the function's rank in the low ones.  */
enum {
    RANK_WORD_MASK = 0xffffff
};

static inline uint64_t rank_word_name(uint64_t word)
{
    return word & ~(uint64_t)RANK_WORD_MASK;
}

static inline uint32_t rank_word_rank(uint64_t word)
{
    return word & RANK_WORD_MASK;
}

static inline uint64_t rank_word(uint64_t name, uint32_t rank)
{
    return rank_word_name(name) | rank_word_rank(rank);
}

/* Starts zeroed; the owner frees ENTRIES.  */
struct manifest {
    size_t n_entries, capacity;
    struct manifest_entry *entries;
};

void manifest_add(struct manifest *manifest, struct manifest_entry entry);
void manifest_encode(struct writer *writer, const struct manifest *manifest);

/* Adds the entries of all the manifests in READER.  Fails if one is damaged.  */
bool manifest_decode(struct reader reader, struct manifest *manifest);

#endif
