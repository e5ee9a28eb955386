/* The environment in which the compiler is intercepted, and the journal of what it did.  */
#ifndef ARCPROF_TOOL_OPTIMIZE_WORKSPACE_H
#define ARCPROF_TOOL_OPTIMIZE_WORKSPACE_H

#include "profdb/store/folder.h"

struct workspace {
    char *folder; /* Temporary.  */
    char *journal, *log, *server_log;
    char *stamp; /* An empty file, whose time marks the start of the build.  */
};

/* EXCLUDED is for the plugin's exclude=, or null.  */
void workspace_open(struct workspace *workspace, const char *excluded);
/* Warns of each pattern of LIST that matches nothing under this folder.  */
void name_idle_exclusions(const char *list);
void workspace_close(struct workspace *workspace);
void remove_tree(const char *path);

/* Chooses the flags for the commands that follow, and empties the journal.  Each may be null.  */
void choose_build(const struct workspace *workspace, const char *generate, const char *use);

/* Adds a word to each compile and link that follows, and one to the links of executables.  Each may
 * be null.  */
void choose_options(const char *word, const char *library);

struct journal {
    size_t n_compiled, n_unoptimised, n_covered;
    struct paths linked;
    bool has_lto;
    char *linker; /* The driver that last linked an executable, or null.  */
    char *rival;  /* The last program that may have compiled in GCC's place, or null.  */
};

struct journal read_journal(const struct workspace *workspace);
void journal_free(struct journal *journal);

/* Says why JOURNAL has no compile.  HAS_NEWS is whether new binaries have appeared.  */
void explain_idle_build(const struct journal *journal, bool has_news);

#endif
