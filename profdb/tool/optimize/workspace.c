#include "profdb/tool/optimize/workspace.h"

#include "profdb/base/file.h"
#include "profdb/tool/cli.h"
#include "profdb/tool/files.h"
#include "profdb/tool/flag-list.h"
#include "profdb/tool/optimize/interception.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <libiberty.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* Bytes of a failed command's output that are shown, from its end.  */
static const size_t shown_output = 64 << 10;

static volatile sig_atomic_t caught, running_group;

/* A command that outlasts the first signal is killed by the second.  */
static void take_signal(int number)
{
    int saved = errno;
    if (number != SIGALRM && running_group)
        kill(-running_group, caught ? SIGKILL : number);
    caught = number == SIGALRM ? caught : number;
    errno = saved;
}

int interruption(void)
{
    return caught;
}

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

static void catch_signals(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGALRM};
    /* Under nohup, a hang-up stays ignored.  */
    for (unsigned i = 0; i < ARRAY_SIZE(numbers); i++)
        if (numbers[i] != SIGHUP || signal(SIGHUP, SIG_IGN) != SIG_IGN)
            sigaction(numbers[i], &(struct sigaction){.sa_handler = take_signal}, NULL);
    signal(SIGCHLD, SIG_DFL);
}

void workspace_open(struct workspace *workspace)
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
    workspace->stamp = concat(workspace->journal, ".start", NULL);

    preload_library(preload, workspace->folder);
    set_variable(TOOL_VARIABLE, tool);
    set_variable(JOURNAL_VARIABLE, workspace->journal);
    /* A cache in front of the driver cannot see the flags.  */
    set_variable("CCACHE_DISABLE", "1");
    set_variable("ARCPROF_DB", NULL);
    catch_signals();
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
    free(workspace->stamp);
    *workspace = (struct workspace){0};
}

void choose_build(const struct workspace *workspace, const char *generate, const char *use)
{
    set_variable(GENERATE_VARIABLE, generate);
    set_variable(USE_VARIABLE, use);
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
        if (*entry == JOURNAL_LINKED)
            paths_add(&journal.linked, xstrdup(entry + 1));
        journal.has_lto |= *entry == JOURNAL_LTO;
        if (*entry == JOURNAL_LINKER)
            journal.linker = reconcat(journal.linker, entry + 1, NULL);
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
}

/* In a process group of its own, so that a signal can be passed to all of it.  */
static pid_t start_shell(const char *command, const char *log)
{
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, log,
                                     O_WRONLY | O_CREAT | O_TRUNC | O_APPEND, 0600);
    posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
    pid_t shell;
    int cause = posix_spawn(&shell, "/bin/sh", &files, &attributes,
                            (char *[]){"sh", "-c", (char *)command, NULL}, environ);
    if (cause)
        die("cannot run /bin/sh: %s", strerror(cause));
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return shell;
}

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void show_progress(const struct workspace *workspace, const char *progress, double seconds)
{
    struct journal journal = read_journal(workspace);
    fprintf(stderr, "\r\033[K%s: %.0f s", progress, seconds);
    if (journal.n_compiled)
        fprintf(stderr, ", %zu files", journal.n_compiled);
    journal_free(&journal);
}

static void show_failure(const struct workspace *workspace, const char *command, int status)
{
    struct mapping log;
    char *empty = NULL;
    if (file_map(&log, workspace->log, false, &empty)) {
        size_t skipped = log.size > shown_output ? log.size - shown_output : 0;
        fputs(skipped ? "[...]" : "", stderr);
        fwrite(log.data + skipped, 1, log.size - skipped, stderr);
        fputs(log.data[log.size - 1] == '\n' ? "" : "\n", stderr);
        file_unmap(&log);
    }
    free(empty);
    if (caught)
        fprintf(stderr, "arcprof: interrupted in: %s\n", command);
    else if (WIFEXITED(status))
        fprintf(stderr, "arcprof: failed with status %d: %s\n", WEXITSTATUS(status), command);
    else
        fprintf(stderr, "arcprof: failed (%s): %s\n", strsignal(WTERMSIG(status)), command);
}

bool run_command(const struct workspace *workspace, const char *command, const char *progress,
                 double *seconds)
{
    if (caught)
        return false;
    bool is_live = progress && isatty(STDERR_FILENO);
    double start = seconds_now();
    running_group = start_shell(command, workspace->log);
    setitimer(ITIMER_REAL, &(struct itimerval){{is_live, 0}, {is_live, 0}}, NULL);
    int status;
    while (waitpid(running_group, &status, 0) < 0)
        if (is_live)
            show_progress(workspace, progress, seconds_now() - start);
    *seconds = seconds_now() - start;
    /* A shell's background jobs ignore an interrupt.  */
    if (caught)
        kill(-running_group, SIGTERM);
    running_group = 0;
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
    fputs(is_live ? "\r\033[K" : "", stderr);
    if (status != 0 || caught)
        show_failure(workspace, command, status);
    return status == 0 && !caught;
}
