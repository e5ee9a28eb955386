#include "profdb/tool/optimize/workspace.h"

#include "profdb/tool/cli.h"
#include "profdb/tool/files.h"
#include "profdb/tool/flag-list.h"
#include "profdb/tool/optimize/interception.h"

#include <errno.h>
#include <fnmatch.h>
#include <fts.h>
#include <ftw.h>
#include <libiberty.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void set_variable(const char *name, const char *value)
{
    if (value)
        setenv(name, value, 1);
    else
        unsetenv(name);
}

static void preload_library(const char *preload, const char *folder)
{
    /* The loader splits its list at spaces and colons, so such a path is reached through a link. */
    char *link = concat(folder, "/" PRELOAD_FILE, NULL);
    bool needs_link = strpbrk(preload, " :");
    if (needs_link && (strpbrk(link, " :") || symlink(preload, link) != 0))
        die("%s: cannot preload it from there; set TMPDIR to a folder with no space in its path",
            preload);
    const char *earlier = getenv("LD_PRELOAD");
    char *list =
        concat(earlier ? earlier : "", earlier ? ":" : "", needs_link ? link : preload, NULL);
    set_variable("LD_PRELOAD", list);
    free(list);
    free(link);
}

/* Each of these stands in front of the driver, where it cannot see the flags.  */
static void bypass_launchers(void)
{
    set_variable("CCACHE_DISABLE", "1");
    set_variable("DISTCC_HOSTS", "localhost");
    set_variable("ICECC", "no");
}

static void appease_sanitizer(void)
{
    char *options = concat(ASAN_LENIENCE ":", getenv("ASAN_OPTIONS"), NULL);
    set_variable("ASAN_OPTIONS", options);
    free(options);
}

/* A compiler that runs within "tests" is given names without it.  So each pattern of LIST is also
   sought in the full path, below this folder.  From the heap.  */
static char *with_full_paths(const char *list)
{
    char *here = lrealpath("."), *all = xstrdup(list), *copy = xstrdup(list), *rest = copy;
    for (char *special = here; (special = strpbrk(special, ",*[\\"));)
        *special = '?';
    for (const char *item; (item = strsep(&rest, ","));) {
        item += strncmp(item, "./", 2) == 0 ? 2 : 0;
        if (*item && *item != '/')
            all = reconcat(all, all, ",", here, "/", item, ",", here, "/*/", item, NULL);
    }
    free(copy);
    free(here);
    return all;
}

static bool is_under_here(const char *item)
{
    const char *wildcard = item[strlen(item) - 1] == '/' ? "*" : "";
    char *pattern = concat("*/", item + (strncmp(item, "./", 2) == 0 ? 2 : 0), wildcard, NULL);
    FTS *walk = fts_open((char *[]){".", NULL}, FTS_PHYSICAL | FTS_NOCHDIR | FTS_NOSTAT, NULL);
    FTSENT *entry = NULL;
    while (walk && (entry = fts_read(walk)) && fnmatch(pattern, entry->fts_path, 0) != 0)
        continue;
    if (walk)
        fts_close(walk);
    free(pattern);
    return entry != NULL;
}

void name_idle_exclusions(const char *list)
{
    char *copy = xstrdup(list), *rest = copy;
    for (const char *item; (item = strsep(&rest, ","));)
        if (*item && *item != '/' && !is_under_here(item))
            fprintf(stderr, "arcprof: warning: --exclude %s matches nothing under this folder\n",
                    item);
    free(copy);
}

void workspace_open(struct workspace *workspace, const char *excluded)
{
    char *library = find_library(), *preload = concat(library, "/" PRELOAD_FILE, NULL);
    if (access(preload, R_OK) != 0)
        die("%s: %s; install arcprof again", preload, strerror(errno));
    char *base = lrealpath(choose_tmpdir()), *tool = lrealpath("/proc/self/exe");
    workspace->folder = concat(base, "/arcprof-XXXXXX", NULL);
    if (!mkdtemp(workspace->folder))
        die("%s: cannot make a temporary folder: %s", base, strerror(errno));
    workspace->journal = concat(workspace->folder, "/journal", NULL);
    workspace->log = concat(workspace->folder, "/log", NULL);
    workspace->server_log = concat(workspace->folder, "/server-log", NULL);
    workspace->stamp = concat(workspace->journal, ".start", NULL);

    preload_library(preload, workspace->folder);
    set_variable(TOOL_VARIABLE, tool);
    set_variable(JOURNAL_VARIABLE, workspace->journal);
    char *patterns = excluded ? with_full_paths(excluded) : NULL;
    set_variable(EXCLUDE_VARIABLE, patterns);
    free(patterns);
    bypass_launchers();
    appease_sanitizer();
    set_variable("ARCPROF_DB", NULL);
    free(library);
    free(preload);
    free(base);
    free(tool);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

void remove_tree(const char *path)
{
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

void workspace_close(struct workspace *workspace)
{
    if (workspace->folder)
        remove_tree(workspace->folder);
    free(workspace->folder);
    free(workspace->journal);
    free(workspace->log);
    free(workspace->server_log);
    free(workspace->stamp);
    *workspace = (struct workspace){0};
}

void choose_build(const struct workspace *workspace, const char *generate, const char *use)
{
    set_variable(GENERATE_VARIABLE, generate);
    set_variable(USE_VARIABLE, use);
    /* sccache cannot be turned off, but it hashes this, and gives the driver our environment.  */
    static unsigned n_builds;
    char *unique = xasprintf("%s %u", workspace->folder, n_builds++);
    set_variable("SCCACHE_C_CUSTOM_CACHE_BUSTER", unique);
    free(unique);
    replace_file(workspace->journal, "", 0);
    replace_file(workspace->stamp, "", 0);
}

void choose_options(const char *word, const char *library)
{
    set_variable(OPTION_VARIABLE, word);
    set_variable(LIBRARY_VARIABLE, library);
}

struct journal read_journal(const struct workspace *workspace)
{
    struct journal journal = {0};
    FILE *file = fopen(workspace->journal, "re");
    char *entry = NULL;
    for (size_t capacity = 0; file && getdelim(&entry, &capacity, '\0', file) > 0;) {
        journal.n_compiled += *entry == JOURNAL_COMPILED || *entry == JOURNAL_UNOPTIMISED;
        journal.n_unoptimised += *entry == JOURNAL_UNOPTIMISED;
        journal.n_covered += *entry == JOURNAL_COVERED;
        if (*entry == JOURNAL_LINKED)
            paths_add(&journal.linked, xstrdup(entry + 1));
        journal.has_lto |= *entry == JOURNAL_LTO;
        if (*entry == JOURNAL_LINKER)
            journal.linker = reconcat(journal.linker, entry + 1, NULL);
        if (*entry == JOURNAL_RIVAL)
            journal.rival = reconcat(journal.rival, entry + 1, NULL);
    }
    free(entry);
    if (file)
        fclose(file);
    return journal;
}

void journal_free(struct journal *journal)
{
    paths_free(&journal->linked);
    free(journal->linker);
    free(journal->rival);
}

void explain_idle_build(const struct journal *journal, bool has_news)
{
    if (journal->rival)
        complain(
            "the build compiled nothing with a GCC that arcprof can reach: it ran %s.  Have it "
            "start GCC itself, as with CC=gcc CXX=g++",
            journal->rival);
    else if (has_news && !journal->linked.count)
        complain(
            "the build made binaries, but compiled nothing with a GCC that arcprof can reach.  "
            "GCC must run on this machine, with the command's environment");
    else
        complain("the build compiled nothing, as it saw no change.  Make it start afresh, as with "
                 "'make clean && make', or 'cmake --build DIR --clean-first'");
}
