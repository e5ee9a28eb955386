/* A server may leave its starting process behind, as a daemon does.  So it runs under a supervisor,
   which adopts every orphan, and ends with the last of them.  */
#include "profdb/tool/optimize/server.h"

#include "profdb/tool/cli.h"
#include "profdb/tool/optimize/processes.h"

#include <errno.h>
#include <glob.h>
#include <libiberty.h>
#include <netinet/in.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* Seconds that a server may take to be ready, and to end.  */
static const unsigned patience = 60;
static const useconds_t polling_interval = 20000;

enum ending {
    ENDED_WELL,
    CRASHED,
    OUTSTAYED
};

static void signal_children(int number)
{
    glob_t processes = {0};
    glob("/proc/[0-9]*/stat", 0, NULL, &processes);
    for (size_t i = 0; i < processes.gl_pathc; i++) {
        char line[512] = "";
        FILE *file = fopen(processes.gl_pathv[i], "re");
        /* The name is in parentheses, and then come a letter and the parent.  */
        const char *end = file && fgets(line, sizeof line, file) ? strrchr(line, ')') : NULL;
        if (end && strtol(end + strlen(") S"), NULL, 10) == getpid())
            kill((pid_t)strtol(line, NULL, 10), number);
        if (file)
            fclose(file);
    }
    globfree(&processes);
}

/* A shell turns its command's signal into a status.  */
static bool is_crash(int status)
{
    int number = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status) - 128;
    return number == SIGSEGV || number == SIGABRT || number == SIGBUS || number == SIGILL ||
           number == SIGFPE;
}

/* SIGTERM has it end the server, and SIGUSR1 says that something else has been done to.  */
static _Noreturn void supervise(const char *command, const char *log)
{
    sigset_t awaited;
    sigemptyset(&awaited);
    for (const int *number = (int[]){SIGTERM, SIGUSR1, SIGALRM, SIGCHLD, 0}; *number; number++)
        sigaddset(&awaited, *number);
    sigprocmask(SIG_BLOCK, &awaited, NULL);
    setsid();
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    start_shell(command, log);
    enum ending ending = ENDED_WELL;
    for (int sent = 0;;) {
        int status, received = sigwaitinfo(&awaited, NULL);
        if (received == SIGTERM || received == SIGUSR1)
            alarm(patience);
        sent = received == SIGALRM ? SIGKILL : received == SIGTERM && !sent ? SIGTERM : sent;
        ending = received == SIGALRM ? OUTSTAYED : ending;
        pid_t child;
        while ((child = waitpid(-1, &status, WNOHANG)) > 0)
            ending = is_crash(status) ? CRASHED : ending;
        if (child < 0)
            _exit(ending);
        if (sent)
            signal_children(sent);
    }
}

static struct sockaddr_in find_free_port(void)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (bind(fd, (struct sockaddr *)&address, sizeof address) != 0 ||
        getsockname(fd, (struct sockaddr *)&address, &(socklen_t){sizeof address}) != 0)
        die("cannot find a free local port: %s", strerror(errno));
    close(fd);
    return address;
}

static bool is_ready(const struct workspace *workspace, const struct server *server,
                     const struct sockaddr_in *address)
{
    int status = 1;
    if (server->ready) {
        pid_t shell = start_shell(server->ready, workspace->log);
        if (waitpid(shell, &status, 0) < 0)
            kill(-shell, SIGKILL);
    } else {
        int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
        status = connect(fd, (const struct sockaddr *)address, sizeof *address);
        close(fd);
    }
    return status == 0;
}

static bool has_ended(pid_t process)
{
    siginfo_t ended = {0};
    return waitid(P_PID, (id_t)process, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 && ended.si_pid;
}

bool start_server(const struct workspace *workspace, struct server *server)
{
    if (!server->start)
        return true;
    struct sockaddr_in address = find_free_port();
    char port[8];
    snprintf(port, sizeof port, "%u", ntohs(address.sin_port));
    setenv(PORT_VARIABLE, port, 1);
    fflush(NULL);
    if ((server->supervisor = fork()) < 0)
        die("cannot start the server: %s", strerror(errno));
    if (server->supervisor == 0)
        supervise(server->start, workspace->server_log);

    for (double start = seconds_now(); !interruption(); usleep(polling_interval)) {
        bool is_gone = has_ended(server->supervisor);
        if (!is_gone && is_ready(workspace, server, &address))
            return true;
        if (!is_gone && seconds_now() - start < patience)
            continue;
        show_output(workspace->server_log);
        if (is_gone)
            complain("the server ended before it was ready: %s", server->start);
        else if (server->ready)
            complain("the server was not ready in %u s, as this still fails: %s", patience,
                     server->ready);
        else
            complain("the server did not listen on 127.0.0.1, port $" PORT_VARIABLE
                     ", in %u s; have it do so, or give --ready",
                     patience);
        break;
    }
    return false;
}

bool stop_server(const struct workspace *workspace, struct server *server)
{
    if (!server->supervisor)
        return true;
    double seconds;
    bool asks = server->stop && !interruption() && !has_ended(server->supervisor);
    bool stopped = !asks || run_command(workspace, server->stop, NULL, &seconds);
    kill(server->supervisor, asks && stopped ? SIGUSR1 : SIGTERM);
    int status;
    struct rusage usage;
    /* A further interrupt cuts the wait short.  */
    while (wait4(server->supervisor, &status, 0, &usage) < 0)
        kill(server->supervisor, SIGALRM);
    server->supervisor = 0;
    server->seconds = (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                      1e-6 * (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
    if (status == 0 || interruption())
        return stopped && !interruption();
    show_output(workspace->server_log);
    if (WEXITSTATUS(status) == OUTSTAYED)
        complain("the server had not ended %u s after %s, and was killed", patience,
                 server->stop ? "--stop" : "SIGTERM (--stop gives another way)");
    else
        complain("the server crashed: %s", server->start);
    return false;
}
