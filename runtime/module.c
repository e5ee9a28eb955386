/* SPDX-License-Identifier: MIT-0

   The life of one instrumented module.  Its first constructor maps the arena.  A thread that
   enters the module for the first time finds its delta zero and attaches: it takes a slot, and
   from then on counts straight into the file.  So no ending needs any work, and the last
   destructor only notes that this one was orderly.  */
#include "runtime/include/arcprof-module.h"
#include "runtime/runtime.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

_Thread_local uintptr_t __arcprof_delta;

static struct {
    _Atomic bool started;
    _Atomic bool ran_early;  /* Code ran before the start, and counted in the module's own data.  */
    _Atomic uintptr_t lock;  /* The thread that holds it.  */
    _Atomic unsigned status; /* enum module_status.  */

    bool is_library, uses_segment, exclusive, ended;
    struct arena arena; /* Its header is null while it is not mapped.  */
    void *scrap;        /* Where every thread counts if there can be no arena.  */
    uint64_t start_number;
    uint64_t n_attached; /* Threads that have ever counted in this mapping.  */
    char folder[PATH_MAX];
} module;

/* The runtime runs in the middle of the program's code, which must not notice.  */
struct interruption {
    sigset_t signals;
    int cancellation, saved_errno;
};

/* Fails if this thread is in the runtime already: the program has replaced a function of libc
   that we called, and that function is instrumented.  */
static bool enter(struct interruption *saved)
{
    uintptr_t self = (uintptr_t)pthread_self(), holder = 0;
    if (module.lock == self)
        return false;
    saved->saved_errno = errno;
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &saved->signals);
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &saved->cancellation);
    /* Sleeping, unlike yielding, lets a holder of lower real-time priority finish.  */
    for (; !atomic_compare_exchange_strong(&module.lock, &holder, self); holder = 0)
        nanosleep(&(struct timespec){.tv_nsec = 1000}, NULL);
    return true;
}

static void leave(const struct interruption *saved)
{
    module.lock = 0;
    pthread_setcancelstate(saved->cancellation, NULL);
    pthread_sigmask(SIG_SETMASK, &saved->signals, NULL);
    errno = saved->saved_errno;
}

static void complain(const char *problem, const char *cause)
{
    if (atomic_fetch_or(&module.status, STATUS_COMPLAINED) & STATUS_COMPLAINED)
        return;
    /* Not on the stack, as a thread's or a signal handler's may be small.  */
    static char line[PATH_MAX + 256];
    snprintf(line, sizeof line, "arcprof: %s: %s: %s\n", module.folder, problem, cause);
    ssize_t written = write(STDERR_FILENO, line, strlen(line));
    (void)written;
}

/* Not strerror, which may allocate in order to translate.  */
static const char *describe(int cause)
{
    const char *text = strerrordesc_np(cause);
    return text ? text : "unknown error";
}

static void fall_short(int cause)
{
    struct arena_state *state = module.arena.state;
    state->shortfalls++;
    /* Forked children share their parent's number, so a family complains once.  */
    if (atomic_exchange(&state->last_complainer, module.start_number) != module.start_number)
        complain("counts may be short",
                 cause == EUSERS ? "more threads than slots; set ARCPROF_SLOTS for a new database"
                                 : describe(cause));
}

static bool back_ledger(void)
{
    if (module.arena.state->generation || arcprof_areas_back(&module.arena, 0, AREA_FIRST_SLOT))
        return true;
    fall_short(ENOSPC);
    return false;
}

/* A pause ends with the last run that it applied to, and a reset never reaches back past the
   start of this one.  */
static void settle_ledger(void)
{
    const struct arena *arena = &module.arena;
    if (arena->state->paused && (module.exclusive || arcprof_slots_of_others(arena) == 0))
        arena_command(arena, ARCPROF_RESUME);
    if (!module.exclusive || !back_ledger())
        return;
    for (uint64_t i = 0; i < arena->header->n_counters; i++)
        arena_area(arena, AREA_KEPT)[i] = arena_value(arena, i);
    histograms_command(arena->histograms, arena->header->n_sites, HISTOGRAMS_KEEP);
    if (module.status & STATUS_PAUSED)
        arena_command(arena, ARCPROF_PAUSE);
}

static unsigned unit_flags(void)
{
    unsigned flags = 0;
    for (size_t i = 0; i < ARCPROF_N_UNITS; i++)
        flags |= arcprof_units[i].flags;
    return flags;
}

static void open_trace(void)
{
    int cause = arcprof_block_trace_open(&module.arena, module.folder, module.start_number);
    if (cause)
        complain("this run is counted but not traced",
                 cause == EDOM ? "ARCPROF_TRACE must be a number of blocks, from 1 to 4294967295"
                               : describe(cause));
}

static void open_arena(int cause)
{
    cause = cause ? cause : arcprof_folder_make(module.folder);
    if (!cause) {
        cause = arcprof_arena_open(&module.arena, module.folder,
                                   module.is_library ? ARCPROF_RAW_LIBRARY : 0, module.exclusive);
        if (cause)
            arcprof_folder_note_shortfall(module.folder);
    }
    if (!cause) {
        if (!module.start_number)
            module.start_number = ++module.arena.state->starts;
        settle_ledger();
        arcprof_values_open(&module.arena);
        arcprof_folder_note_run(module.folder);
        if (unit_flags() & ARCPROF_UNIT_PROBES)
            open_trace();
        return;
    }
    complain("cannot write the profile, so this run is not counted", describe(cause));
    module.scrap = mmap(NULL, ARCPROF_N_COUNTERS * sizeof(uint64_t), PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

static void count_at(const void *counters)
{
    __arcprof_delta = counters ? (uintptr_t)counters - (uintptr_t)arcprof_counters : 0;
    if (module.uses_segment && !arcprof_set_segment_base(__arcprof_delta)) {
        complain("this run is not counted", "the kernel cannot set %gs; build with counters=tls");
        arcprof_folder_note_shortfall(module.folder);
    }
}

static void attach(void)
{
    /* A library's code can still be called after its destructors, while the process exits.  */
    if (!module.arena.header && !module.scrap)
        open_arena(0);
    if (!module.arena.header) {
        count_at(module.scrap == MAP_FAILED ? NULL : module.scrap);
        return;
    }
    uint64_t slot;
    int cause = arcprof_slot_claim(&module.arena, &slot);
    if (cause)
        fall_short(cause);
    module.n_attached++;
    arcprof_values_attach(slot);
    count_at(arena_area(&module.arena, AREA_FIRST_SLOT + slot));
}

static void collect_early_counts(void)
{
    if (!module.ran_early)
        return;
    if (!__arcprof_delta)
        attach();
    uint64_t *slot = (uint64_t *)((uintptr_t)arcprof_counters + __arcprof_delta);
    for (size_t i = 0; __arcprof_delta && i < ARCPROF_N_COUNTERS; i++)
        if (arcprof_counters[i]) {
            slot[i] += arcprof_counters[i];
            arcprof_counters[i] = 0;
        }
}

void __arcprof_attach(void)
{
    /* IFUNC resolvers and a replaced malloc run before libc or its TLS is ready.  */
    if (!module.started) {
        module.ran_early = true;
        return;
    }
    struct interruption saved;
    if (!enter(&saved))
        return;
    if (!__arcprof_delta)
        attach();
    leave(&saved);
}

/* The child holds none of the parent's locks, and its active frames go on in a new slot.  */
static void after_fork(void)
{
    struct interruption saved;
    module.lock = 0;
    if (!module.arena.header || !enter(&saved))
        return;
    if (!module.ended)
        module.arena.state->forks++;
    module.n_attached = 0;
    if (__arcprof_delta)
        attach();
    leave(&saved);
}

uintptr_t arcprof_serve(int request)
{
    /* Only a module that has started is sure to have been relocated, so until then this may read
       its own data and nothing else.  */
    if (request == REQUEST_STATUS)
        return module.status | (unit_flags() & ARCPROF_UNIT_CONTROLS ? STATUS_CONTROLS : 0);
    if (request == REQUEST_DIRECTORIES)
        return (uintptr_t)arcprof_directories();
    struct interruption saved;
    if (!module.started || !enter(&saved))
        return 0;
    if (request == ARCPROF_PAUSE)
        module.status |= STATUS_PAUSED;
    else if (request == ARCPROF_RESUME)
        module.status &= ~(unsigned)STATUS_PAUSED;
    if (module.arena.header && back_ledger()) {
        if (request == ARCPROF_RESET)
            histograms_command(module.arena.histograms, module.arena.header->n_sites,
                               HISTOGRAMS_RESET);
        arena_command(&module.arena, (enum arcprof_command)request);
    }
    leave(&saved);
    return 0;
}

/* Priorities below 101 are the implementation's, which is what a profiler is part of.  */
#pragma GCC diagnostic ignored "-Wprio-ctor-dtor"

__attribute__((constructor(1))) void __arcprof_start(void)
{
    if (ARCPROF_N_UNITS == 0 || module.started)
        return;
    /* Outside our lock: a broadcast takes the loader's lock first, and then ours.  */
    unsigned peers = (unsigned)arcprof_broadcast(REQUEST_STATUS);
    arcprof_directory_open((struct directory *)arcprof_broadcast(REQUEST_DIRECTORIES));
    module.is_library = arcprof_in_library();
    pthread_atfork(NULL, NULL, after_fork);

    struct interruption saved;
    if (!enter(&saved))
        return;
    module.status = peers & (STATUS_PAUSED | STATUS_COMPLAINED);
    /* A reset must not drop the counts of other runs, so a program that resets runs alone.  */
    module.exclusive = peers & STATUS_CONTROLS;
    module.uses_segment = unit_flags() & ARCPROF_UNIT_SEGMENT;
    module.started = true;
    open_arena(arcprof_folder_name(module.folder, sizeof module.folder));
    collect_early_counts();
    leave(&saved);
}

/* The kernel's list of a thread's robust mutexes runs through the mapping, so it must stay if
   any other thread may hold a slot.  */
static void close_library(void)
{
    if (module.n_attached > (__arcprof_delta != 0))
        return;
    arcprof_values_close();
    arcprof_directory_close();
    arcprof_block_trace_close();
    arcprof_slot_release(&module.arena);
    count_at(NULL);
    munmap(module.arena.header, (size_t)module.arena.layout.size);
    module.arena.header = NULL;
    module.n_attached = 0;
}

__attribute__((destructor(1))) static void finish(void)
{
    struct interruption saved;
    if (!module.arena.header || !enter(&saved))
        return;
    collect_early_counts();
    module.arena.state->ends++;
    module.ended = true;
    if (module.is_library)
        close_library();
    leave(&saved);
}
