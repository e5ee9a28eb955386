/* A database folder: raw files, at any depth, so that folders can be copied into one another.  */
#ifndef ARCPROF_STORE_FOLDER_H
#define ARCPROF_STORE_FOLDER_H

#include "profdb/profile/profile.h"

/* Of a merged file among the raw ones, which holds the counts that came from samples.  */
#define ESTIMATES_SUFFIX ".sampled"

/* Starts zeroed.  */
struct paths {
    size_t count;
    char **items;
};

/* Takes PATH over.  */
void paths_add(struct paths *paths, char *path);
void paths_free(struct paths *paths);

struct folder {
    struct paths raw_files, estimates, block_traces;
    struct paths run_notes; /* The small files that change with each run.  */
    uint64_t shortfalls;    /* Notes left by runs that could not make an arena.  */
    uint64_t stamp;         /* Of the raw files, estimates and shortfalls; never 0.  */
    bool live;
};

/* Lists the folder and verifies each file's header.  It is an error if no file has counts.  */
bool folder_scan(struct folder *folder, const char *path, char **error);
bool folder_load(const struct folder *folder, struct profile *profile, char **error);
void folder_free(struct folder *folder);

#endif
