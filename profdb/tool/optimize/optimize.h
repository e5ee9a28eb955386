/* What the steps of arcprof optimize share.  */
#ifndef ARCPROF_OPTIMIZE_H
#define ARCPROF_OPTIMIZE_H

#include "profdb/tool/tool.h"

/* commands.c: the user's commands, with the compiler intercepted.  */

struct workshop {
    char *folder; /* Temporary.  */
    char *journal, *log;
    char *stamp; /* An empty file, whose time marks the start of the build.  */
};

/* Also catches the signals that ask the program to stop.  */
void workshop_open(struct workshop *workshop);
void workshop_close(struct workshop *workshop);
void remove_tree(const char *path);

/* Chooses the flags for the commands that follow, and empties the journal.  Each may be null.  */
void choose_build(const struct workshop *workshop, const char *generate, const char *use);

/* The signal that was caught, or 0.  */
int interruption(void);

/* Returns false if COMMAND failed, after showing its output; or was interrupted.  On a terminal, a
   count of the files compiled follows PROGRESS, unless that is null.  */
bool run_command(const struct workshop *workshop, const char *command, const char *progress,
                 double *seconds);

struct journal {
    size_t n_compiled, n_unoptimised;
    struct paths linked;
};

struct journal read_journal(const struct workshop *workshop);

/* products.c: the executables and libraries that a build made.  */

/* Those that were linked, or that have appeared under this folder, since the journal was emptied.
   Their paths are absolute and sorted.  */
struct paths find_products(const struct workshop *workshop, const struct paths *linked);

/* Keeps only those that were built with the flags.  */
void keep_our_products(struct paths *products);

/* Names the shared libraries that have no counts in the folder.  */
void name_unloaded_libraries(const struct paths *products, const char *counts);

#define PLAIN_BUILD "plain"
#define OPTIMISED_BUILD "optimised"

/* A copy of PRODUCT that is kept for a BUILD.  From the heap.  */
char *kept_copy(const struct workshop *workshop, const char *build, const char *product);
void keep_copies(const struct workshop *workshop, const char *build, const struct paths *products);
void restore_copies(const struct workshop *workshop, const char *build,
                    const struct paths *products);

/* permanent.c: what to add to the project, whose command is BUILD, so that it uses PROFILE.  */
void print_permanent_lines(const char *profile, const char *build);

/* compare.c */

/* Times COMMAND with the plain and the optimised PRODUCTS in turn, and leaves the latter in place.
   ROUNDS may be 0 for a suitable number.  Returns false if the command failed.  */
bool compare_builds(const struct workshop *workshop, const struct paths *products,
                    const char *command, uint64_t rounds);

#endif
