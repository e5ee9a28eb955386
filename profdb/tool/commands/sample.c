/* arcprof sample: profiling an uninstrumented program as it runs.  */
#include "profdb/sample/live.h"
#include "profdb/sample/recording.h"
#include "profdb/tool/cli.h"
#include "profdb/tool/commands/commands.h"
#include "profdb/tool/estimates.h"

#include <errno.h>
#include <fcntl.h>
#include <libiberty.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* Samples a second: the kernel's timer is no faster.  */
static const uint64_t highest_frequency = 100000;
/* Samples: about as many as a shell and the loader draw.  */
static const uint64_t too_short_a_run = 15;

static volatile sig_atomic_t is_ended, command_process;

/* The terminal's signals have reached the command too.  */
static void take_signal(int number, siginfo_t *about, void *unused)
{
    (void)unused;
    int saved = errno;
    is_ended = true;
    if (command_process && about->si_code != SI_KERNEL)
        kill(command_process, number);
    errno = saved;
}

static void catch_signals(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    struct sigaction action = {.sa_sigaction = take_signal, .sa_flags = SA_SIGINFO | SA_RESTART};
    /* Under nohup, a hang-up stays ignored.  */
    for (unsigned i = 0; i < ARRAY_SIZE(numbers); i++)
        if (numbers[i] != SIGHUP || signal(SIGHUP, SIG_IGN) != SIG_IGN)
            sigaction(numbers[i], &action, NULL);
    /* If it were ignored, there would be no news of the command.  */
    signal(SIGCHLD, SIG_DFL);
}

/* The command waits at the gate until the sampler is ready.  Returns a pipe that will hold the
   errno if it could not be run.  */
static int launch(struct session *session, char **command)
{
    int gate[2], failure[2];
    if (pipe2(gate, O_CLOEXEC) != 0 || pipe2(failure, O_CLOEXEC) != 0 ||
        (session->process = fork()) < 0)
        die("cannot start a process: %s", strerror(errno));
    if (session->process == 0) {
        close(gate[1]);
        char go;
        if (read(gate[0], &go, 1) == 1)
            execvp(command[0], command);
        _exit(write(failure[1], &errno, sizeof errno) < 0 ? 126 : 127);
    }
    close(gate[0]);
    close(failure[1]);
    session->gate = gate[1];
    command_process = session->process;
    return failure[0];
}

static void take_samples(struct session *session, const char *method)
{
    bool is_free = strcmp(method, "auto") == 0;
    bool by_perf = strcmp(method, "ptrace") != 0, by_ptrace = is_free || !by_perf;
    session->wants_bursts = strcmp(method, "timer") != 0;
    int perf_cause = by_perf ? sample_by_perf_events(session) : ECANCELED;
    int ptrace_cause = perf_cause && by_ptrace ? sample_by_ptrace(session) : ECANCELED;
    if (!perf_cause || !ptrace_cause)
        return;
    if (by_perf)
        fprintf(stderr, "arcprof: perf_event_open: %s\n", strerror(perf_cause));
    if (by_ptrace)
        fprintf(stderr, "arcprof: ptrace: %s\n", strerror(ptrace_cause));
    die("cannot sample process %d: it must be your own, and %s", session->process,
        session->gate >= 0 ? "kernel.perf_event_paranoid at most 2, or ptrace allowed"
                           : "kernel.perf_event_paranoid at most 2, or kernel.yama.ptrace_scope 0");
}

/* A server is ended by a signal, so only what the user did not ask for counts as failure.  */
static int judge_command(const struct session *session, const char *name)
{
    if (session->gate < 0 || session->status == 0 || is_ended)
        return EXIT_SUCCESS;
    if (WIFEXITED(session->status))
        fprintf(stderr, "arcprof: %s exited with status %d\n", name, WEXITSTATUS(session->status));
    else
        fprintf(stderr, "arcprof: %s: %s\n", name, strsignal(WTERMSIG(session->status)));
    return EXIT_FAILURE;
}

static double seconds_argument(void)
{
    char *end;
    double seconds = strtod(optarg, &end);
    if (*end || !(seconds > 0 && seconds < INT_MAX))
        usage_error("--seconds takes a positive number, not '%s'", optarg);
    return seconds;
}

static int run(int argc, char **argv)
{
    static const struct option options[] = {{"output", required_argument, NULL, 'o'},
                                            {"pid", required_argument, NULL, 'p'},
                                            {"seconds", required_argument, NULL, 's'},
                                            {"frequency", required_argument, NULL, 'F'},
                                            {"binary", required_argument, NULL, 'b'},
                                            {"method", required_argument, NULL, 'm'},
                                            HELP_OPTION,
                                            {0}};
    struct recording recording;
    recording_init(&recording);
    struct session session = {&recording, .gate = -1, .is_ended = &is_ended};
    const char *output = NULL, *method = "auto";
    /* The plus leaves the command its own options.  */
    for (int option; (option = next_option(argc, argv, "+ho:p:F:", options)) != -1;) {
        output = option == 'o' ? optarg : output;
        method = option == 'm' ? optarg : method;
        if (option == 'p')
            session.process = (pid_t)bounded_argument("--pid", INT_MAX);
        else if (option == 'F')
            session.frequency = (unsigned)bounded_argument("--frequency", highest_frequency);
        else if (option == 's')
            session.seconds = seconds_argument();
        else if (option == 'b')
            add_binary(&recording, optarg, 0);
    }
    char **command = argv + optind;
    if (strcmp(method, "auto") != 0 && strcmp(method, "perf") != 0 &&
        strcmp(method, "timer") != 0 && strcmp(method, "ptrace") != 0)
        usage_error("unknown method '%s'; the valid ones are auto, perf, timer, ptrace", method);
    if (!*command == !session.process)
        usage_error("give either a command or --pid");
    if (*command && session.seconds > 0)
        usage_error("--seconds is only for --pid; a command is sampled until it ends");
    check_output(output);
    if (session.process && kill(session.process, 0) != 0)
        die("cannot sample process %d: %s", session.process, strerror(errno));

    int failure = *command ? launch(&session, command) : -1, cause;
    catch_signals();
    session_init(&session);
    take_samples(&session, method);
    command_process = 0;
    if (*command && read(failure, &cause, sizeof cause) == sizeof cause)
        die("cannot run '%s': %s", *command, strerror(cause));
    int status = judge_command(&session, *command);
    if (session.table_fault)
        fprintf(stderr, "arcprof: %s\n", session.table_fault);
    save_estimates(&recording, output, session.method,
                   recording.foreign < too_short_a_run
                       ? "give it work that keeps it busy for some seconds; for a daemon, use --pid"
                       : "build the program with $(arcprof flags block-table); or, if it was "
                         "stripped, name this very build's debugging information with --binary");
    session_free(&session);
    recording_free(&recording);
    return status;
}

const struct command sample_command = {
    "sample", "-o DB [OPTION...] -- COMMAND...\n       arcprof sample -o DB [OPTION...] --pid PID",
    "Profile an uninstrumented program that has a block table",
    "  -o DB           the database to add to; a new one is a single file\n"
    "  --pid PID       attach to a running process of yours, until it ends or Ctrl-C\n"
    "  --seconds N     with --pid: stop after N seconds\n"
    "  --frequency HZ  samples a second for each running thread (default: 499; by ptrace, 251)\n"
    "  --binary FILE   has the table of a stripped binary; may be given several times\n"
    "  --method M      perf, ptrace, or auto for the first of those that is allowed; or timer,\n"
    "                  which is perf without reading the program's memory\n\n"
    "Threads, children and shared libraries are followed.  If the command fails, its samples are\n"
    "kept and the status is 1.\n",
    run};
