/* The manifest: what each compile did with the profile, left in a section of the object that is
   not loaded.  The linker concatenates the units' manifests; check and prune read them.  */
#ifndef ARCPROF_MANIFEST_H
#define ARCPROF_MANIFEST_H

#include "profdb/store/bytes.h"

#define MANIFEST_SECTION ".arcprof.manifest"

/* From the least use of a record to the most.  */
enum fate {
    FATE_NOT_OFFERED,  /* No manifest names it.  */
    FATE_INSTRUMENTED, /* The binary counts into it.  */
    FATE_MATCHED,      /* It is for another graph, and was carried over as far as possible.  */
    FATE_EXACT,
    FATE_GUIDED, /* The entry is for a line of a guide, which was applied.  */
    FATE_PLACED  /* The entry is a placement_word, for a hot function.  */
};

struct manifest_entry {
    uint64_t record; /* record_id.  It comes first, as searches take it for the whole.  */
    enum fate fate;
    double recovered; /* For FATE_MATCHED, the share of its weight: from 0 to 1.  */
};

/* The high bits of a name's hash, and the function's rank in the low ones.  */
enum {
    PLACEMENT_RANK_MASK = 0xffffff
};

static inline uint64_t placement_name(uint64_t word)
{
    return word & ~(uint64_t)PLACEMENT_RANK_MASK;
}

static inline uint32_t placement_rank(uint64_t word)
{
    return word & PLACEMENT_RANK_MASK;
}

static inline uint64_t placement_word(uint64_t name, uint32_t rank)
{
    return placement_name(name) | placement_rank(rank);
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
