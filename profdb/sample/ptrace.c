/* Sampling through ptrace(2), for where perf_event_open is denied.  At irregular ticks, each thread
   that is running is stopped just long enough to read its program counter.  Sleeping threads are
   left alone, so this too samples processor time.

   Tracees belong to a thread, and are let go when it ends, so the work has one of its own.  */
#include "profdb/sample/live.h"
#include "profdb/sample/recording.h"
#include "profdb/sample/transfers.h"

#include <errno.h>
#include <fcntl.h>
#include <libiberty.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

/* Samples a second.  A stop takes up to 50 microseconds in a virtual machine.  */
static const unsigned usual_frequency = 251;
/* Nanoseconds.  Nothing tells us of a dlclose, so mappings are read again this often.  */
static const int64_t mapping_lifetime = 50000000;
/* Nanoseconds.  At the end, a transfer gets this long before it is left short.  */
static const int64_t longest_transfer = 10000000000;

static const long following = PTRACE_O_TRACECLONE | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK |
                              PTRACE_O_TRACEEXEC | PTRACE_O_TRACESYSGOOD;

struct thread {
    bool is_interrupted;
    struct transfer *transfer;
    bool is_in_transfer; /* It has entered that one's call.  */
    int64_t mappings_read, call_deadline;
};

struct tracer {
    struct session *session;
    splay_tree threads;
    int64_t period; /* Nanoseconds.  */
    int cause;
    bool is_leaving; /* No transfer is to start.  */
};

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
    struct thread *own = (struct thread *)node->value;
    if (state && strncmp(state, ") R", 3) == 0 && !own->transfer && !own->call_deadline &&
        !own->is_interrupted)
        own->is_interrupted = ptrace(PTRACE_INTERRUPT, thread, NULL, NULL) == 0;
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

/* A tracee stops even for a signal that it ignores.  */
static bool has_handler(pid_t thread, int number)
{
    return status_field(thread, "SigCgt", 16) >> (number - 1) & 1;
}

/* If we were killed during a transfer, the program would take the rest for the whole.  */
static void set_transfer(pid_t id, struct thread *thread, struct transfer *transfer)
{
    if (!transfer != !thread->transfer)
        ptrace(PTRACE_SETOPTIONS, id, NULL,
               (void *)(following | (transfer ? PTRACE_O_EXITKILL : 0)));
    thread->transfer = transfer;
    thread->is_in_transfer = false;
}

static void take_stop(struct tracer *tracer, pid_t id, int status)
{
    struct thread *thread = find_thread(tracer, id);
    int event = status >> 16, number = WSTOPSIG(status);
    bool is_call = number == (SIGTRAP | 0x80), is_signal = !event && !is_call;
    bool is_ours = event == PTRACE_EVENT_STOP && number == SIGTRAP,
         is_job_stop = event == PTRACE_EVENT_STOP && !is_ours;
    /* A thread that calls exec takes the number of the first, and its own is never reported.  */
    unsigned long former;
    if (event == PTRACE_EVENT_EXEC && ptrace(PTRACE_GETEVENTMSG, id, NULL, &former) == 0 &&
        (pid_t)former != id)
        splay_tree_remove(tracer->threads, (splay_tree_key)former);
    uint64_t address = 0;
    bool is_sample = is_ours && thread->is_interrupted && read_program_counter(id, &address);
    if (is_call && thread->transfer && !thread->is_in_transfer)
        thread->is_in_transfer = true;
    else if (thread->transfer)
        set_transfer(id, thread, finish_transfer(id, thread->transfer, is_call));
    if (!tracer->is_leaving && (is_ours || (is_signal && !has_handler(id, number))))
        set_transfer(id, thread, mend_system_call(id, &thread->call_deadline));
    else if (!is_call || has_call_ended(id))
        thread->call_deadline = 0;
    thread->is_interrupted = false;
    ptrace(is_job_stop                                 ? PTRACE_LISTEN
           : thread->transfer || thread->call_deadline ? PTRACE_SYSCALL
                                                       : PTRACE_CONT,
           id, NULL, (void *)(long)(is_signal ? number : 0));
    if (event == PTRACE_EVENT_EXEC)
        recording_forget(tracer->session->recording, id);
    if (is_sample)
        add_sample(tracer, id, thread, address);
}

static void take_news(struct tracer *tracer)
{
    struct session *session = tracer->session;
    int status;
    for (pid_t id; (id = waitpid(-1, &status, __WALL | WNOHANG)) > 0;) {
        if (WIFSTOPPED(status)) {
            take_stop(tracer, id, status);
            /* A program may make them as fast as we take them.  */
            if (session_is_over(session))
                return;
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
    int first_cause = ESRCH;
    for (bool is_new = true; is_new;) {
        is_new = false;
        pid_t *threads = list_threads(tracer->session->process);
        for (const pid_t *id = threads; *id; id++)
            if (ptrace(PTRACE_SEIZE, *id, NULL, (void *)following) == 0)
                is_new = find_thread(tracer, *id);
            else if (id == threads)
                first_cause = errno;
        free(threads);
    }
    return splay_tree_min(tracer->threads) ? 0 : first_cause;
}

static void delete_thread(splay_tree_value thread)
{
    free(((struct thread *)thread)->transfer);
    free((void *)thread);
}

static int is_unsettled(splay_tree_node node, void *unused)
{
    (void)unused;
    const struct thread *thread = (const struct thread *)node->value;
    return thread->transfer || thread->is_interrupted;
}

static int break_transfer(splay_tree_node node, void *unused)
{
    (void)unused;
    if (((const struct thread *)node->value)->transfer)
        ptrace(PTRACE_INTERRUPT, (pid_t)node->key, NULL, NULL);
    return 0;
}

/* Nobody would mend the call of a thread that is let go with a stop to come.  */
static void settle(struct tracer *tracer)
{
    int64_t deadline = nanoseconds_now() + longest_transfer;
    for (; splay_tree_foreach(tracer->threads, is_unsettled, NULL) &&
           nanoseconds_now() < deadline + longest_transfer;
         take_news(tracer)) {
        if (!tracer->is_leaving && (tracer->is_leaving = nanoseconds_now() > deadline))
            splay_tree_foreach(tracer->threads, break_transfer, NULL);
        nanosleep(&(struct timespec){0, 100000}, NULL);
    }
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
    settle(tracer);
    return NULL;
}

int sample_by_ptrace(struct session *session)
{
    struct tracer tracer = {
        session, splay_tree_new(splay_tree_compare_ints, NULL, delete_thread),
        1000000000 / (session->frequency ? session->frequency : usual_frequency), 0, false};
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
