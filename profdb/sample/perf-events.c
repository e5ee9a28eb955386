/* Sampling through perf_event_open(2).  Each thread has an event on each processor, which the
   threads and processes that it makes inherit.  The events of one processor share a ring buffer.
   The rings are read together, in order of time, since a sample may depend on a mapping made on
   another.  */
#include "profdb/base/bytes.h"
#include "profdb/sample/live.h"
#include "profdb/sample/perf-records.h"

#include <errno.h>
#include <libiberty.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/* Samples a second.  An interrupt takes up to 10 microseconds in a virtual machine.  */
static const unsigned usual_frequency = 1499;
/* Of a ring.  A user may lock 516 KiB for each processor, which two samplers can then share.  */
static const size_t ring_bytes = 128 << 10;
/* Short enough to open a file before a build replaces it.  */
static const int pause_ms = 50;

struct ring {
    struct perf_event_mmap_page *control; /* Null if the processor is off.  */
    uint64_t head;
    struct perf_event_header *next; /* A copy of the next record; of size 0 if there is none.  */
};

struct sampler {
    struct session *session;
    struct perf_event_attr event;
    size_t n_processors, page_size, ring_size;
    struct ring *rings;
    struct pollfd *owners; /* For each ring: the event that it belongs to.  */
    struct writer descriptors;
};

static struct perf_event_attr describe_event(const struct session *session, bool with_stacks)
{
    /* Counting branches, unlike cycles, favours no slow code.  */
    return (struct perf_event_attr){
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
        .sample_id_all = 1};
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
        return ioctl((int)fd, PERF_EVENT_IOC_SET_OUTPUT, sampler->owners[processor].fd) ? errno : 0;
    void *memory = mmap(NULL, sampler->page_size + sampler->ring_size, PROT_READ | PROT_WRITE,
                        MAP_SHARED, (int)fd, 0);
    if (memory == MAP_FAILED)
        return errno;
    *ring = (struct ring){memory, 0, xcalloc(1, UINT16_MAX + 1)};
    sampler->owners[processor] = (struct pollfd){(int)fd, POLLIN, 0};
    return 0;
}

static void close_events(struct sampler *sampler)
{
    for (size_t i = 0; i < sampler->n_processors; i++) {
        if (sampler->rings[i].control)
            munmap(sampler->rings[i].control, sampler->page_size + sampler->ring_size);
        free(sampler->rings[i].next);
        sampler->rings[i] = (struct ring){0};
        sampler->owners[i].fd = -1;
    }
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

static void copy_from_ring(const struct sampler *sampler, const struct ring *ring, size_t size)
{
    const char *data = (const char *)ring->control + sampler->page_size;
    size_t start = ring->control->data_tail % sampler->ring_size;
    size_t before_wrap = size < sampler->ring_size - start ? size : sampler->ring_size - start;
    memcpy(ring->next, data + start, before_wrap);
    memcpy((char *)ring->next + before_wrap, data, size - before_wrap);
}

static void fetch(const struct sampler *sampler, struct ring *ring)
{
    ring->next->size = 0;
    if (ring->control->data_tail == ring->head)
        return;
    copy_from_ring(sampler, ring, sizeof *ring->next);
    copy_from_ring(sampler, ring, ring->next->size);
    __atomic_store_n(&ring->control->data_tail, ring->control->data_tail + ring->next->size,
                     __ATOMIC_RELEASE);
}

static void drain(struct sampler *sampler)
{
    struct ring *rings = sampler->rings, *end = rings + sampler->n_processors;
    for (struct ring *ring = rings; ring < end; ring++)
        if (ring->control) {
            ring->head = __atomic_load_n(&ring->control->data_head, __ATOMIC_ACQUIRE);
            fetch(sampler, ring);
        }
    for (;;) {
        struct ring *earliest = NULL;
        for (struct ring *ring = rings; ring < end; ring++)
            if (ring->control && ring->next->size &&
                (!earliest || perf_record_time(ring->next) < perf_record_time(earliest->next)))
                earliest = ring;
        if (!earliest)
            return;
        perf_record_take(sampler->session, &sampler->event, earliest->next);
        fetch(sampler, earliest);
    }
}

static void watch(struct sampler *sampler)
{
    struct session *session = sampler->session;
    /* This wakes us as soon as the process ends, where the kernel has it.  */
    struct pollfd *ending = &sampler->owners[sampler->n_processors];
    *ending = (struct pollfd){(int)syscall(SYS_pidfd_open, session->process, 0), POLLIN, 0};
    for (bool is_alive = true; is_alive && !session_is_over(session);) {
        poll(sampler->owners, sampler->n_processors + 1, pause_ms);
        /* A ring's first thread has ended, though others may write to it.  */
        for (size_t i = 0; i < sampler->n_processors; i++)
            if (sampler->owners[i].revents & POLLHUP)
                sampler->owners[i].fd = -1;
        if (session->gate >= 0)
            session->has_status = waitpid(session->process, &session->status, WNOHANG) > 0;
        else
            is_alive = !ending->revents && kill(session->process, 0) == 0;
        drain(sampler);
    }
    if (ending->fd >= 0)
        close(ending->fd);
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
                              .page_size = (size_t)sysconf(_SC_PAGESIZE), .ring_size = ring_bytes};
    sampler.rings = XCNEWVEC(struct ring, sampler.n_processors);
    sampler.owners = XCNEWVEC(struct pollfd, sampler.n_processors + 1);
    allow_many_descriptors();
    pid_t *threads = list_threads(session->process);
    int cause = open_best_events(&sampler, threads);
    if (!cause) {
        for (const pid_t *thread = threads; session->gate < 0 && *thread; thread++)
            /* A signal to a process's own first thread fails for any other.  */
            if (syscall(SYS_tgkill, *thread, *thread, 0) == 0)
                session_read_mappings(session, *thread);
        session_start(session);
        watch(&sampler);
    }
    close_events(&sampler);
    free(threads);
    free(sampler.descriptors.data);
    free(sampler.owners);
    free(sampler.rings);
    return cause;
}
