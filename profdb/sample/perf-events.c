/* Sampling through perf_event_open(2).  Each thread has an event on each processor, which the
   threads and processes that it makes inherit.  The events of one processor share a ring buffer.

   Each ring has a reader, a thread that is bound to its processor.  The kernel wakes it from the
   interrupt of a sample, so it runs in the sampled thread's place, and finds that thread's memory
   as the sample left it.  The program is only pre-empted, which it cannot tell.  */
#include "profdb/base/bytes.h"
#include "profdb/sample/bursts.h"
#include "profdb/sample/live.h"
#include "profdb/sample/perf-records.h"
#include "profdb/sample/rings.h"

#include <errno.h>
#include <libiberty.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* Samples a second.  An interrupt takes about 10 microseconds in a virtual machine.  */
static const unsigned usual_frequency = 499;
/* A burst takes about 200 microseconds of the program's, and more in code that is new.  */
static const unsigned samples_per_burst = 16;
/* Nanoseconds for each sample.  Past this, bursts are left out.  */
static const double burst_allowance = 10000;
/* Nanoseconds.  After longer, the thread may have run since its sample.  */
static const int64_t longest_wake = 150000;
/* Nanoseconds.  Since Linux 6.12, asking for a short time slice gets a thread the processor at
 * once. */
static const uint64_t reader_slice = 100000;
/* Short enough to open a file before a build replaces it.  */
static const int pause_ms = 50;

struct sampler {
    struct session *session;
    struct perf_event_attr event;
    size_t n_processors;
    struct ring *rings;
    struct writer descriptors;
    struct bursts *bursts;
    double allowance;     /* Nanoseconds, for them.  */
    pthread_mutex_t lock; /* Of the session, the rings and the bursts.  */
    int ending;           /* Becomes readable when the readers are to end.  */
};

struct ring_reader {
    struct sampler *sampler;
    const struct ring *ring; /* Null for the first thread, which has none.  */
    pthread_t thread;
    bool is_started, is_bound;
};

static struct perf_event_attr describe_event(const struct session *session, bool with_stacks)
{
    /* Counting branches, unlike cycles, favours no slow code.  */
    struct perf_event_attr event = {
        .size = sizeof(struct perf_event_attr),
        .type = with_stacks ? PERF_TYPE_HARDWARE : PERF_TYPE_SOFTWARE,
        .config = with_stacks ? PERF_COUNT_HW_BRANCH_INSTRUCTIONS : PERF_COUNT_SW_TASK_CLOCK,
        .freq = 1,
        .sample_freq = session->frequency ? session->frequency : usual_frequency,
        .sample_type = SAMPLE_FIELDS | (with_stacks ? PERF_SAMPLE_BRANCH_STACK : 0),
        .branch_sample_type = with_stacks ? PERF_SAMPLE_BRANCH_ANY | PERF_SAMPLE_BRANCH_USER : 0,
        .disabled = session->gate >= 0,
        .enable_on_exec = session->gate >= 0,
        .inherit = 1,
        .exclude_kernel = 1,
        .exclude_hv = 1,
        .mmap = 1,
        .mmap2 = 1,
        .comm = 1,
        .comm_exec = 1,
        .task = 1,
        .sample_id_all = 1,
        .use_clockid = 1,
        .clockid = CLOCK_MONOTONIC};
    if (!with_stacks && session->wants_bursts && perf_ask_for_snapshots(&event))
        event.wakeup_events = samples_per_burst;
    return event;
}

static int open_event(struct sampler *sampler, pid_t thread, size_t processor)
{
    long fd = syscall(SYS_perf_event_open, &sampler->event, thread, (int)processor, -1,
                      PERF_FLAG_FD_CLOEXEC);
    if (fd < 0)
        return errno;
    put_bytes(&sampler->descriptors, &(int){(int)fd}, sizeof(int));
    struct ring *ring = &sampler->rings[processor];
    if (ring->control)
        return ioctl((int)fd, PERF_EVENT_IOC_SET_OUTPUT, ring->event) ? errno : 0;
    return ring_open(ring, (int)fd);
}

static void close_events(struct sampler *sampler)
{
    for (size_t i = 0; i < sampler->n_processors; i++)
        ring_close(&sampler->rings[i]);
    for (size_t i = 0; i < sampler->descriptors.size / sizeof(int); i++)
        close(((int *)sampler->descriptors.data)[i]);
    sampler->descriptors.size = 0;
}

static int open_events(struct sampler *sampler, const pid_t *threads)
{
    close_events(sampler);
    int last_cause = ESRCH;
    for (const pid_t *thread = threads; *thread; thread++)
        for (size_t processor = 0; processor < sampler->n_processors; processor++) {
            int cause = open_event(sampler, *thread, processor);
            /* A processor may be off; a thread may have ended; a child may be another user's.  */
            if (cause && cause != ENODEV && cause != ESRCH &&
                (cause != EACCES || thread == threads))
                return cause;
            last_cause = cause ? cause : last_cause;
        }
    return sampler->descriptors.size ? 0 : last_cause;
}

static int open_best_events(struct sampler *sampler, const pid_t *threads)
{
    /* Kernels before 5.12 refuse to give build IDs.  */
    static const struct {
        bool with_stacks, with_build_ids;
    } attempts[] = {{true, true}, {true, false}, {false, true}, {false, false}};
    int cause = 0;
    for (unsigned i = 0; i < ARRAY_SIZE(attempts); i++) {
        sampler->event = describe_event(sampler->session, attempts[i].with_stacks);
        sampler->event.build_id = attempts[i].with_build_ids;
        sampler->session->method = attempts[i].with_stacks ? "branch stacks" : "the timer";
        if (!(cause = open_events(sampler, threads)))
            break;
    }
    return cause;
}

/* Of this thread, in nanoseconds.  */
static double processor_time(void)
{
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return 1e9 * (double)used.tv_sec + (double)used.tv_nsec;
}

static void take_record(void *reader_, const struct ring *ring, bool is_last)
{
    const struct ring_reader *reader = reader_;
    struct sampler *sampler = reader->sampler;
    perf_record_take(sampler->session, &sampler->event, ring->next);
    struct snapshot snapshot;
    int64_t now = is_last ? nanoseconds_now() : 0;
    if (ring->next->type == PERF_RECORD_SAMPLE)
        sampler->allowance += burst_allowance;
    if (ring == reader->ring && is_last && reader->is_bound && sampler->allowance > 0 &&
        now - (int64_t)perf_record_time(ring->next) < longest_wake &&
        perf_record_snapshot(&sampler->event, ring->next, &snapshot)) {
        double start = processor_time();
        bursts_follow(sampler->bursts, &snapshot);
        sampler->allowance -= processor_time() - start;
    }
}

static void drain(struct ring_reader *reader)
{
    struct sampler *sampler = reader->sampler;
    pthread_mutex_lock(&sampler->lock);
    rings_drain(sampler->rings, sampler->n_processors, take_record, reader);
    pthread_mutex_unlock(&sampler->lock);
}

static bool bind_to_processor(size_t processor)
{
    /* The C library has no declaration of struct sched_attr.  */
    struct {
        uint32_t size, policy;
        uint64_t flags;
        int32_t nice;
        uint32_t priority;
        uint64_t runtime, deadline, period;
    } request = {sizeof request, SCHED_OTHER, .nice = getpriority(PRIO_PROCESS, 0),
                 .runtime = reader_slice};
    syscall(SYS_sched_setattr, 0, &request, 0);
    cpu_set_t only = {{0}};
    CPU_SET(processor, &only);
    return sched_setaffinity(0, sizeof only, &only) == 0;
}

static void *read_ring(void *reader_)
{
    struct ring_reader *reader = reader_;
    struct sampler *sampler = reader->sampler;
    reader->is_bound =
        sampler->event.wakeup_events && bind_to_processor((size_t)(reader->ring - sampler->rings));
    struct pollfd news[] = {{sampler->ending, POLLIN, 0}, {reader->ring->event, POLLIN, 0}};
    /* A ring hangs up when its first thread has ended, though others may write to it.  */
    for (; !news[0].revents && !(news[1].revents & POLLHUP); drain(reader))
        poll(news, ARRAY_SIZE(news), -1);
    return NULL;
}

static void wait_for_end(struct sampler *sampler)
{
    struct session *session = sampler->session;
    /* This wakes us as soon as the process ends, where the kernel has it.  */
    struct pollfd ending = {(int)syscall(SYS_pidfd_open, session->process, 0), POLLIN, 0};
    for (bool is_alive = true; is_alive && !session_is_over(session);) {
        poll(&ending, 1, pause_ms);
        if (session->gate >= 0)
            session->has_status = waitpid(session->process, &session->status, WNOHANG) > 0;
        else
            is_alive = !ending.revents && kill(session->process, 0) == 0;
        drain(&(struct ring_reader){.sampler = sampler});
    }
    if (ending.fd >= 0)
        close(ending.fd);
}

static void watch(struct sampler *sampler)
{
    struct ring_reader *readers = XCNEWVEC(struct ring_reader, sampler->n_processors);
    sampler->ending = eventfd(0, EFD_CLOEXEC);
    sampler->bursts = bursts_create(sampler->session->recording);
    for (size_t i = 0; sampler->ending >= 0 && i < sampler->n_processors; i++) {
        readers[i] = (struct ring_reader){sampler, .ring = &sampler->rings[i]};
        readers[i].is_started =
            sampler->rings[i].control &&
            pthread_create(&readers[i].thread, NULL, read_ring, &readers[i]) == 0;
    }
    session_start(sampler->session);
    wait_for_end(sampler);
    eventfd_write(sampler->ending, 1);
    for (size_t i = 0; i < sampler->n_processors; i++)
        if (readers[i].is_started)
            pthread_join(readers[i].thread, NULL);
    bursts_finish(sampler->bursts);
    close(sampler->ending);
    free(readers);
}

/* Threads times processors can be thousands.  The command has its own limit already.  */
static void allow_many_descriptors(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
}

int sample_by_perf_events(struct session *session)
{
    struct sampler sampler = {session, .n_processors = (size_t)sysconf(_SC_NPROCESSORS_CONF),
                              .lock = PTHREAD_MUTEX_INITIALIZER};
    sampler.rings = XCNEWVEC(struct ring, sampler.n_processors);
    allow_many_descriptors();
    pid_t *threads = list_threads(session->process);
    int cause = open_best_events(&sampler, threads);
    if (!cause) {
        for (const pid_t *thread = threads; session->gate < 0 && *thread; thread++)
            /* A signal to a process's own first thread fails for any other.  */
            if (syscall(SYS_tgkill, *thread, *thread, 0) == 0)
                session_read_mappings(session, *thread);
        watch(&sampler);
    }
    close_events(&sampler);
    free(threads);
    free(sampler.descriptors.data);
    free(sampler.rings);
    return cause;
}
