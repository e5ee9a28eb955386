/* What finished binaries say about the records of a profile.  */
#ifndef ARCPROF_BINARIES_H
#define ARCPROF_BINARIES_H

#include "profdb/store/manifest.h"
#include "profdb/store/profile.h"

/* What became of the function order in one binary.  */
enum ordered {
    ORDERED_NOT_ASKED, /* It is not linked, or was not built to be ordered.  */
    ORDERED_YES,
    ORDERED_BY_LLD,
    ORDERED_NO,
    ORDERED_UNKNOWN /* It is stripped, wholly or in part.  */
};

struct address {
    uint64_t name, address; /* A function's name_hash, and where it is.  */
};

/* placements.c.  ENTRIES are the binary's own.  */
enum ordered judge_order(const struct manifest_entry *entries, size_t n_entries,
                         const struct address *addresses, size_t n_addresses);

/* Starts zeroed.  */
struct binaries {
    struct manifest manifest;
    struct writer symbols; /* The name_hash of each function that they define.  */
    struct writer remarks; /* Their sections of those, end to end.  */
    uint64_t code_bytes;
    enum ordered ordered; /* Of the one read last.  */
};

/* Adds an executable, a library, an object or an archive.  Returns whether any part of it was
   built with arcprof's flags; ends the program if it cannot be read.  */
bool binaries_read(struct binaries *binaries, const char *path);
void binaries_free(struct binaries *binaries);

enum outcome {
    OUTCOME_EXACT,
    OUTCOME_MATCHED,
    OUTCOME_INSTRUMENTED,
    OUTCOME_SUPERSEDED, /* The binaries use the record of another body of this function.  */
    OUTCOME_GONE,       /* Its unit was built with the flags, and has no such function.  */
    OUTCOME_NOT_OFFERED
};

const char *outcome_name(enum outcome outcome);

struct record_outcome {
    enum outcome outcome;
    double recovered; /* For OUTCOME_MATCHED.  */
    bool present;     /* The binaries have the function, with or without its profile.  */
};

/* One for each record of PROFILE, which is in the canonical order.  From the heap.  */
struct record_outcome *find_outcomes(const struct profile *profile, struct binaries *binaries);

/* After that: the outcome of a late record, which is used as it is or not at all.  */
struct record_outcome late_outcome(const struct binaries *binaries, const struct record *record);

#endif
