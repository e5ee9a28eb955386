/* Sampling through ptrace(2), for where perf_event_open is denied.  At irregular ticks, each thread
   that is running is stopped just long enough to read its program counter.  Sleeping threads are
   left alone, so this too samples processor time.

   Tracees belong to a thread, and are let go when it ends, so the work has one of its own.  */
#include "profdb/sample/live.h"
#include "profdb/sample/recording.h"

#include <errno.h>
#include <fcntl.h>
#include <libiberty.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

/* Samples a second.  A stop takes up to 50 microseconds in a virtual machine.  */
static const unsigned usual_frequency = 251;
/* Nanoseconds.  Nothing tells us of a dlclose, so mappings are read again this often.  */
static const int64_t mapping_lifetime = 50000000;

struct thread {
    bool is_interrupted;
    int64_t mappings_read;
};

struct tracer {
    struct session *session;
    splay_tree threads;
    int64_t period; /* Nanoseconds.  */
    int cause;
};

#ifdef __x86_64__

/* Any stop makes some system calls fail with EINTR, such as epoll_wait, though no handler ran. Here
   they are given the kernel's own code for "start again unless a handler runs".  */
static bool read_place(pid_t thread, uint64_t *address)
{
    const long restart_unless_handled = 514, long_mode = 0x33;
    struct user_regs_struct registers;
    if (ptrace(PTRACE_GETREGS, thread, NULL, &registers) != 0)
        return false;
    long call = (long)registers.orig_rax;
    *address = call < 0 ? registers.rip : UINT64_MAX;
    /* These two have taken effect even when they fail.  */
    if (call >= 0 && (long)registers.rax == -EINTR && (long)registers.cs == long_mode &&
        call != SYS_close && call != SYS_connect && call != SYS_rt_sigreturn) {
        registers.rax = -restart_unless_handled;
        ptrace(PTRACE_SETREGS, thread, NULL, &registers);
    }
    return true;
}

#else

/* The file holds "-1 SP PC" for a thread that is in no system call.  */
static bool read_place(pid_t thread, uint64_t *address)
{
    char *path = xasprintf("/proc/%d/syscall", thread);
    FILE *file = fopen(path, "re");
    unsigned long long counter;
    /* NOLINTNEXTLINE(cert-err34-c): the kernel wrote the numbers.  */
    *address = file && fscanf(file, "-1 %*x %llx", &counter) == 1 ? counter : UINT64_MAX;
    free(path);
    return file && fclose(file) == 0;
}

#endif

static struct thread *find_thread(struct tracer *tracer, pid_t thread)
{
    splay_tree_node node = splay_tree_lookup(tracer->threads, (splay_tree_key)thread);
    if (!node)
        node = splay_tree_insert(tracer->threads, (splay_tree_key)thread,
                                 (splay_tree_value)XCNEW(struct thread));
    return (struct thread *)node->value;
}

static int interrupt_if_running(splay_tree_node node, void *unused)
{
    (void)unused;
    pid_t thread = (pid_t)node->key;
    char path[64], status[128] = "";
    snprintf(path, sizeof path, "/proc/%d/task/%d/stat", thread, thread);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    /* The state follows the command, which is in brackets and may hold more.  */
    const char *state = read(fd, status, sizeof status - 1) > 0 ? strrchr(status, ')') : NULL;
    if (state && strncmp(state, ") R", 3) == 0)
        ((struct thread *)node->value)->is_interrupted =
            ptrace(PTRACE_INTERRUPT, thread, NULL, NULL) == 0;
    close(fd);
    return 0;
}

/* Each thread has mappings of its own in the recording.  */
static void add_sample(struct tracer *tracer, pid_t id, struct thread *thread, uint64_t address)
{
    struct recording *recording = tracer->session->recording;
    int64_t now = nanoseconds_now();
    if (address != UINT64_MAX && (now - thread->mappings_read > mapping_lifetime ||
                                  !recording_is_mapped(recording, id, address))) {
        session_read_mappings(tracer->session, id);
        thread->mappings_read = now;
    }
    recording_add(recording,
                  &(struct sample){id, address,
                                   .weight = (double)tracer->period * INSTRUCTIONS_PER_NANOSECOND});
}

static void take_stop(struct tracer *tracer, pid_t id, int status)
{
    struct thread *thread = find_thread(tracer, id);
    int event = status >> 16, number = WSTOPSIG(status);
    bool is_job_stop = event == PTRACE_EVENT_STOP && number != SIGTRAP;
    uint64_t address = 0;
    bool is_sample = !is_job_stop && read_place(id, &address) && thread->is_interrupted &&
                     event == PTRACE_EVENT_STOP;
    thread->is_interrupted = false;
    ptrace(is_job_stop ? PTRACE_LISTEN : PTRACE_CONT, id, NULL, (void *)(long)(event ? 0 : number));
    if (event == PTRACE_EVENT_EXEC)
        recording_forget(tracer->session->recording, id);
    if (is_sample)
        add_sample(tracer, id, thread, address);
}

static void take_news(struct tracer *tracer)
{
    struct session *session = tracer->session;
    int status;
    for (pid_t id;
         !session_is_over(session) && (id = waitpid(-1, &status, __WALL | WNOHANG)) > 0;) {
        if (WIFSTOPPED(status)) {
            take_stop(tracer, id, status);
            continue;
        }
        splay_tree_remove(tracer->threads, (splay_tree_key)id);
        recording_forget(session->recording, id);
        if (id == session->process) {
            session->has_status = true;
            session->status = status;
        }
    }
}

/* A thread that is made meanwhile may be missed by one listing, so they go on until none is new. */
static int seize_threads(struct tracer *tracer)
{
    const long follow =
        PTRACE_O_TRACECLONE | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACEEXEC;
    int first_cause = ESRCH;
    for (bool is_new = true; is_new;) {
        is_new = false;
        pid_t *threads = list_threads(tracer->session->process);
        for (const pid_t *id = threads; *id; id++)
            if (ptrace(PTRACE_SEIZE, *id, NULL, (void *)follow) == 0)
                is_new = find_thread(tracer, *id);
            else if (id == threads)
                first_cause = errno;
        free(threads);
    }
    return splay_tree_min(tracer->threads) ? 0 : first_cause;
}

static void *trace(void *tracer_)
{
    struct tracer *tracer = tracer_;
    if ((tracer->cause = seize_threads(tracer)))
        return NULL;
    session_start(tracer->session);
    sigset_t news;
    sigemptyset(&news);
    sigaddset(&news, SIGCHLD);
    unsigned short seed[3] = {0};
    for (int64_t tick = 0; !session_is_over(tracer->session); take_news(tracer)) {
        int64_t now = nanoseconds_now();
        if (now >= tick) {
            splay_tree_foreach(tracer->threads, interrupt_if_running, NULL);
            /* Irregular, so as not to fall into step with the program.  */
            tick = now + (int64_t)((0.5 + erand48(seed)) * (double)tracer->period);
        }
        sigtimedwait(&news, NULL,
                     &(struct timespec){(tick - now) / 1000000000, (tick - now) % 1000000000});
    }
    return NULL;
}

int sample_by_ptrace(struct session *session)
{
    struct tracer tracer = {
        session, splay_tree_new(splay_tree_compare_ints, NULL, splay_tree_delete_pointers),
        1000000000 / (session->frequency ? session->frequency : usual_frequency), 0};
    session->method = "ptrace";
    sigset_t news, before;
    sigemptyset(&news);
    sigaddset(&news, SIGCHLD);
    pthread_sigmask(SIG_BLOCK, &news, &before);
    pthread_t worker;
    int cause = pthread_create(&worker, NULL, trace, &tracer);
    if (!cause)
        pthread_join(worker, NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    splay_tree_delete(tracer.threads);
    return cause ? cause : tracer.cause;
}
