#include "profdb/tool/optimize/processes.h"

#include "profdb/base/file.h"
#include "profdb/tool/cli.h"

#include <errno.h>
#include <fcntl.h>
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

/* The second is as kill takes it.  */
static volatile sig_atomic_t caught, signalled;

/* A command that outlasts the first signal is killed by the second.  */
static void take_signal(int number)
{
    int saved = errno;
    if (number != SIGALRM && signalled)
        kill(signalled, caught ? SIGKILL : number);
    caught = number == SIGALRM ? caught : number;
    errno = saved;
}

int interruption(void)
{
    return caught;
}

void catch_signals(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGALRM};
    /* Under nohup, a hang-up stays ignored.  */
    for (unsigned i = 0; i < ARRAY_SIZE(numbers); i++)
        if (numbers[i] != SIGHUP || signal(SIGHUP, SIG_IGN) != SIG_IGN)
            sigaction(numbers[i], &(struct sigaction){.sa_handler = take_signal}, NULL);
    signal(SIGCHLD, SIG_DFL);
}

pid_t start_shell(const char *command, const char *log)
{
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, log,
                                     O_WRONLY | O_CREAT | O_TRUNC | O_APPEND, 0600);
    posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK);
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_setsigmask(&attributes, &none);
    pid_t shell;
    int cause = posix_spawn(&shell, "/bin/sh", &files, &attributes,
                            (char *[]){"sh", "-c", (char *)command, NULL}, environ);
    if (cause)
        die("cannot run /bin/sh: %s", strerror(cause));
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return shell;
}

double seconds_now(void)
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

void show_output(const char *path)
{
    struct mapping log;
    char *empty = NULL;
    if (file_map(&log, path, false, &empty)) {
        size_t skipped = log.size > shown_output ? log.size - shown_output : 0;
        fputs(skipped ? "[...]" : "", stderr);
        fwrite(log.data + skipped, 1, log.size - skipped, stderr);
        fputs(log.data[log.size - 1] == '\n' ? "" : "\n", stderr);
        file_unmap(&log);
    }
    free(empty);
}

static void show_failure(const struct workspace *workspace, const char *command, int status)
{
    show_output(workspace->log);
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
    pid_t shell = start_shell(command, workspace->log);
    signalled = -shell;
    setitimer(ITIMER_REAL, &(struct itimerval){{is_live, 0}, {is_live, 0}}, NULL);
    int status;
    while (waitpid(shell, &status, 0) < 0)
        if (is_live)
            show_progress(workspace, progress, seconds_now() - start);
    *seconds = seconds_now() - start;
    /* A shell's background jobs ignore an interrupt.  */
    if (caught)
        kill(-shell, SIGTERM);
    signalled = 0;
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
    fputs(is_live ? "\r\033[K" : "", stderr);
    if (status != 0 || caught)
        show_failure(workspace, command, status);
    return status == 0 && !caught;
}

int run_in_foreground(char **words)
{
    pid_t child;
    int status, cause = posix_spawnp(&child, words[0], NULL, NULL, words, environ);
    if (cause)
        die("cannot run %s: %s", words[0], strerror(cause));
    signalled = child;
    while (waitpid(child, &status, 0) < 0)
        continue;
    signalled = 0;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
