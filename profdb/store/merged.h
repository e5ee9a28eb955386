/* The merged file (doc/formats.md): a header, a sorted index and the records.  Each part has
   its own CRC, so a compile verifies exactly what it reads and reads only what it needs.  */
#ifndef ARCPROF_STORE_MERGED_H
#define ARCPROF_STORE_MERGED_H

#include "profdb/base/bytes.h"
#include "profdb/profile/profile.h"
#include "profdb/profile/record.h"
#include "profdb/profile/regions.h"

#define MERGED_MAGIC "ARCPROF\n"

/* A view of a merged file's bytes, which the caller keeps.  */
struct merged {
    const char *path; /* For messages.  */
    const uint8_t *data;
    size_t size;
    uint64_t n_records, n_entries;
    uint64_t digest; /* Of the records: it changes whenever a count does.  */
    uint64_t origin; /* In a snapshot, the state of the folder; else 0.  */
    struct training training;
    struct summary summary;
};

/* The index finds records by these keys.  */
uint64_t key_of_name(uint64_t name);
uint64_t key_of_local(uint64_t name, uint64_t unit);
uint64_t key_of_shape(uint64_t shape);
uint64_t key_of_late(uint64_t name);

/* Consecutive index entries.  */
struct entries {
    uint64_t first, count;
};

/* Sorts PROFILE and appends its canonical bytes.  */
void merged_encode(struct writer *writer, struct profile *profile, uint64_t origin);

/* Verifies the header only.  */
bool merged_open(struct merged *merged, const char *path, const void *data, size_t size,
                 char **error);
bool merged_find(const struct merged *merged, uint64_t key, struct entries *found, char **error);
bool merged_fetch(const struct merged *merged, uint64_t entry, struct record *record, char **error);

/* The place of RECORD's function in the order, if it ran.  */
bool merged_ranking(const struct merged *merged, const struct record *record,
                    struct ranking *ranking, bool *found, char **error);

/* Verifies every byte, and adds every record to PROFILE.  */
bool merged_load(const struct merged *merged, struct profile *profile, char **error);

#endif
