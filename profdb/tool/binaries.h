/* What finished binaries say about the records of a profile.  */
#ifndef ARCPROF_BINARIES_H
#define ARCPROF_BINARIES_H

#include "profdb/store/manifest.h"
#include "profdb/store/profile.h"

/* Starts zeroed.  */
struct binaries {
    struct manifest manifest;
    struct writer symbols; /* The name_hash of each function that they define.  */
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

struct record_outcome {
    enum outcome outcome;
    double recovered; /* For OUTCOME_MATCHED.  */
    bool present;     /* The binaries have the function, with or without its profile.  */
};

/* One for each record of PROFILE, which is in the canonical order.  From the heap.  */
struct record_outcome *find_outcomes(const struct profile *profile, struct binaries *binaries);

#endif
