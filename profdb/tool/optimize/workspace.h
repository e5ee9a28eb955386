/* Running the user's commands, with the compiler intercepted.  */
#ifndef ARCPROF_TOOL_OPTIMIZE_WORKSPACE_H
#define ARCPROF_TOOL_OPTIMIZE_WORKSPACE_H

#include "profdb/store/folder.h"

struct workspace {
    char *folder; /* Temporary.  */
    char *journal, *log;
    char *stamp; /* An empty file, whose time marks the start of the build.  */
};

/* Also catches the signals that ask the program to stop.  */
void workspace_open(struct workspace *workspace);
void workspace_close(struct workspace *workspace);
void remove_tree(const char *path);

/* Chooses the flags for the commands that follow, and empties the journal.  Each may be null.  */
void choose_build(const struct workspace *workspace, const char *generate, const char *use);

/* Adds a word to each compile and link that follows, and one to the links of executables.  Each may
 * be null.  */
void choose_options(const char *word, const char *library);

/* The signal that was caught, or 0.  */
int interruption(void);

/* Returns false if COMMAND failed, after showing its output; or was interrupted.  On a terminal, a
   count of the files compiled follows PROGRESS, unless that is null.  */
bool run_command(const struct workspace *workspace, const char *command, const char *progress,
                 double *seconds);

struct journal {
    size_t n_compiled, n_unoptimised;
    struct paths linked;
    bool has_lto;
    char *linker; /* The driver that last linked an executable, or null.  */
};

struct journal read_journal(const struct workspace *workspace);
void journal_free(struct journal *journal);

#endif
