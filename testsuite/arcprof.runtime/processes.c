/* Processes that copy or replace themselves.  Each case works before it does so, which must count
   once, and afterwards on both sides.  */
#include "work.h"

#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

static char *const again[] = {"./program", "worker", NULL};

static void worker(void)
{
    work(FEW);
}

static void forked(void)
{
    work(FEW);
    pid_t child = fork();
    /* The frame that called fork goes on counting, in both processes at once.  */
    for (int i = 0; i < MANY; i++)
        step(i);
    if (child)
        wait_for(child);
}

static void forked_with_no_handlers(void)
{
    work(FEW);
    pid_t child = _Fork();
    pthread_t thread = start(work_in_thread, (void *)MANY);
    for (int i = 0; i < MANY; i++)
        step(i);
    join(thread);
    if (child)
        wait_for(child);
}

static void forked_by_system_call(void)
{
    work(FEW);
    pid_t child = (pid_t)syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0);
    work(MANY);
    if (child)
        wait_for(child);
}

static int work_as_clone(void *unused)
{
    work(MANY);
    return 0;
}

static void cloned_without_tls(void)
{
    static _Alignas(16) char stack[1 << 16];
    work(FEW);
    pid_t child = clone(work_as_clone, stack + sizeof stack, CLONE_VM | SIGCHLD, NULL);
    work(MANY);
    wait_for(child);
}

static void *fork_here(void *unused)
{
    pid_t child = fork();
    run_crowd(2, work, MANY);
    if (child == 0)
        _exit(0);
    wait_for(child);
    return NULL;
}

static void forked_by_thread(void)
{
    pthread_t thread = start(fork_here, NULL);
    work(FEW);
    join(thread);
}

static void fork_often(int times)
{
    for (int i = 0; i < times; i++) {
        pid_t child = fork();
        join(start(work_in_thread, (void *)4));
        if (child == 0)
            _exit(0);
        wait_for(child);
    }
}

/* Some forks happen while another thread is in the runtime.  */
static void fork_storm(void)
{
    run_crowd(4, fork_often, 50);
}

static void vforked(void)
{
    work(FEW);
    pid_t child = vfork();
    if (child == 0) {
        work(FEW);
        execv(again[0], again);
        _exit(1);
    }
    work(MANY);
    wait_for(child);
}

static void spawned(void)
{
    pid_t child;
    REQUIRE(posix_spawn(&child, again[0], NULL, NULL, again, environ) == 0);
    REQUIRE(system("./program worker") == 0);
    work(FEW);
    wait_for(child);
}

static void executed(void)
{
    work(FEW);
    execv(again[0], again);
}

static void failed_exec(void)
{
    work(FEW);
    REQUIRE(execv("./missing", again) == -1);
    work(FEW);
}

static void *execute_here(void *unused)
{
    executed();
    return NULL;
}

static void executed_by_thread(void)
{
    join(start(execute_here, NULL));
}

/* The first process adopts the daemon, so that it can wait for it.  */
static void daemonised(void)
{
    REQUIRE(prctl(PR_SET_CHILD_SUBREAPER, 1) == 0);
    work(FEW);
    if (fork() == 0) {
        REQUIRE(daemon(0, 0) == 0);
        closefrom(0);
        run_crowd(2, work, MANY);
        exit(0);
    }
    for (int status; wait(&status) > 0;)
        REQUIRE(status == 0);
}

/* Says that it has started, and works once its input has ended.  */
static void gated(void)
{
    char byte = 0;
    REQUIRE(write(STDOUT_FILENO, &byte, 1) == 1 && read(STDIN_FILENO, &byte, 1) == 0);
    work(100 * FEW);
}

RUN_CASES(CASE(worker), CASE(forked), CASE(forked_by_thread), CASE(fork_storm), CASE(vforked),
          CASE(spawned), CASE(executed), CASE(failed_exec), CASE(executed_by_thread),
          CASE(forked_with_no_handlers), CASE(forked_by_system_call), CASE(cloned_without_tls),
          CASE(daemonised), CASE(gated))
