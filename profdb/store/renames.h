/* Telling a renamed callee from an edit of its caller.  */
#ifndef ARCPROF_STORE_RENAMES_H
#define ARCPROF_STORE_RENAMES_H

#include "profdb/profile/record.h"
#include "profdb/store/merged.h"

/* A function that the unit being compiled defines, even if early inlining then removed it.  */
struct definition {
    uint64_t name; /* name_hash.  It comes first, as searches take it for the whole.  */
    struct source source;
    uint64_t former_name; /* Set by source_is_unchanged, if a caller shows a rename.  */
    bool is_library;      /* It is from a system header, and so no edit has renamed it.  */
};

struct renames {
    const struct merged *database;
    size_t n_definitions, n_mentioned;
    struct definition *definitions; /* The caller's, by ascending name.  */
    uint64_t *mentioned;            /* Every name that they define or call, ascending.  */
    char *error;                    /* The first damage met in the database.  */
};

void renames_init(struct renames *renames, const struct merged *database,
                  struct definition *definitions, size_t n_definitions);
void renames_free(struct renames *renames);

struct definition *find_definition(const struct renames *renames, uint64_t name);

/* The database's records of that name_hash; none once there is an error.  */
struct entries find_namesakes(struct renames *renames, uint64_t name);

/* Whether CURRENT says what OLD said, allowing for renamed callees.  OLD is the source of
   RECORD or of one of its inlinees.  With LEARN, the renames are noted in the definitions.  */
bool source_is_unchanged(struct renames *renames, const struct record *record,
                         const struct source *old, const struct source *current, bool learn);

#endif
