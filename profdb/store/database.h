/* A database as the user names it: a folder, a merged file, one raw file or the text form.  */
#ifndef ARCPROF_STORE_DATABASE_H
#define ARCPROF_STORE_DATABASE_H

#include "profdb/base/bytes.h"
#include "profdb/base/file.h"
#include "profdb/profile/profile.h"
#include "profdb/store/folder.h"
#include "profdb/store/merged.h"

/* An unchanging, indexed view for a compile.  Live counters change under a build's feet, so a
   folder is seen through a snapshot: a merged file inside it.  */
struct database {
    struct merged merged;
    struct paths inputs; /* The files whose change should cause a rebuild.  */
    bool live;           /* The counts may change while those files do not.  */

    char *file;
    struct mapping mapping;
    struct writer memory; /* The view's bytes, where they are in no file.  */
};

enum freshness {
    /* Keep a snapshot of a program that is still running, so that a build's units agree.  */
    KEEP_LIVE_SNAPSHOT,
    RENEW_LIVE_SNAPSHOT
};

/* Refuses a profile in which nothing ran.  Close it even if this fails.  */
bool database_open(struct database *database, const char *path, enum freshness freshness,
                   char **error);
void database_close(struct database *database);

/* Adds the counts as they are now to PROFILE, and verifies all that can be.  Writes nothing.  */
bool database_load(const char *path, struct profile *profile, char **error);

#endif
