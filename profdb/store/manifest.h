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
    FATE_GUIDED /* The entry is for a line of a guide, which was applied.  */
};

struct manifest_entry {
    uint64_t record; /* record_id.  */
    enum fate fate;
    double recovered; /* For FATE_MATCHED, the share of its weight: from 0 to 1.  */
};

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
