/* SPDX-License-Identifier: MIT-0

   The life of one instrumented module.  Its first constructor maps the arena, and threads then
   count straight into the file (threads.c).  So no ending needs any work, and the last destructor
   only notes that this one was orderly.  */
#include "runtime/include/arcprof-module.h"
#include "runtime/runtime.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

struct arena arcprof_arena;
unsigned arcprof_process_flags;

static struct {
    _Atomic bool started, ended;
    _Atomic uintptr_t commander; /* The thread that is carrying out a command.  */
    _Atomic unsigned status;     /* enum module_status.  */

    bool may_be_unloaded, is_exiting, is_unloading;
    uint64_t start_number;
    char folder[PATH_MAX];
} module;

static bool is_confined(void)
{
    return arcprof_process_flags & ARCPROF_UNIT_CONFINES;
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

void arcprof_fall_short(const char *cause)
{
    struct arena_state *state = arcprof_arena.state;
    state->shortfalls++;
    /* Forked children share their parent's number, so a family complains once.  */
    if (cause &&
        atomic_exchange(&state->last_complainer, module.start_number) != module.start_number)
        complain("counts may be short", cause);
}

void arcprof_lose_arena(void)
{
    if (arcprof_back(&arcprof_arena.state->shortfalls, 1))
        arcprof_arena.state->shortfalls++;
    if (!is_confined())
        arcprof_folder_note_shortfall(module.folder);
    complain("counts may be short", "the disk is full, or has failed");
}

static bool back_ledger(void)
{
    if (arcprof_arena.state->generation ||
        arcprof_back(arena_area(&arcprof_arena, 0),
                     AREA_FIRST_SLOT * arcprof_arena.layout.area_size))
        return true;
    arcprof_fall_short("No space left on device");
    return false;
}

static void command_counters(enum arcprof_command command)
{
    if (!arcprof_views_command(command))
        arcprof_fall_short("no room to map the profile");
}

/* A pause ends with the last run that it applied to, and a reset never reaches back past the
   start of this one.  */
static void settle_ledger(bool exclusive)
{
    const struct arena *arena = &arcprof_arena;
    if (arena->state->paused && (exclusive || arcprof_slots_of_others() == 0))
        command_counters(ARCPROF_RESUME);
    if (!exclusive || !back_ledger())
        return;
    for (uint64_t i = 0; i < arena->header->n_counters; i++)
        arena_area(arena, AREA_KEPT)[i] = arena_value(arena, i);
    histograms_command(arena->histograms, arena->header->n_sites, HISTOGRAMS_KEEP);
    if (module.status & STATUS_PAUSED)
        command_counters(ARCPROF_PAUSE);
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
    int cause = arcprof_block_trace_open(module.folder, module.start_number);
    if (cause)
        complain("this run is counted but not traced",
                 cause == EDOM ? "ARCPROF_TRACE must be a number of blocks, from 1 to 4294967295"
                               : strerror(cause));
}

static int open_arena(bool is_library)
{
    int cause = arcprof_folder_name(module.folder, sizeof module.folder);
    if (cause || (cause = arcprof_folder_make(module.folder)))
        return cause;
    struct arena_request request = {
        module.folder, (is_library ? ARCPROF_RAW_LIBRARY : 0) | arcprof_lock_kind(),
        /* A reset must not drop the counts of other runs, so a program that resets runs alone.  */
        .exclusive = arcprof_process_flags & ARCPROF_UNIT_CONTROLS,
        .maps_whole = is_confined() && !(arcprof_process_flags & ARCPROF_UNIT_LOCKS)};
    if ((cause = arcprof_arena_open(&request))) {
        arcprof_folder_note_shortfall(module.folder);
        return cause;
    }
    module.start_number = ++arcprof_arena.state->starts;
    settle_ledger(request.exclusive);
    arcprof_values_open();
    arcprof_folder_note_run(module.folder);
    if (arcprof_disk_is_fragile())
        arcprof_folder_prepare_shortfall(module.folder);
    if (unit_flags() & ARCPROF_UNIT_PROBES)
        open_trace();
    return 0;
}

static void carry_out(enum arcprof_command command)
{
    if (command == ARCPROF_PAUSE)
        module.status |= STATUS_PAUSED;
    else if (command == ARCPROF_RESUME)
        module.status &= ~(unsigned)STATUS_PAUSED;
    if (!arcprof_arena.header || !back_ledger())
        return;
    if (command == ARCPROF_RESET)
        histograms_command(arcprof_arena.histograms, arcprof_arena.header->n_sites,
                           HISTOGRAMS_RESET);
    command_counters(command);
}

static void obey(enum arcprof_command command)
{
    uintptr_t self = (uintptr_t)pthread_self(), holder = 0;
    if (module.commander == self)
        return;
    int saved_errno = errno;
    /* A handler may give a command too.  */
    sigset_t blocked, saved;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGBUS);
    if (!is_confined())
        pthread_sigmask(SIG_BLOCK, &blocked, &saved);
    /* Sleeping, unlike yielding, lets a holder of lower real-time priority finish.  */
    for (; !atomic_compare_exchange_strong(&module.commander, &holder, self); holder = 0)
        if (!is_confined())
            syscall(SYS_nanosleep, (long[]){0, 1000}, NULL);
    carry_out(command);
    module.commander = 0;
    if (!is_confined())
        pthread_sigmask(SIG_SETMASK, &saved, NULL);
    errno = saved_errno;
}

uintptr_t arcprof_serve(int request, uintptr_t argument)
{
    /* Only a module that has started is sure to have been relocated, so until then this may read
       its own data and nothing else.  */
    if (request == REQUEST_STATUS)
        return module.status;
    if (request == REQUEST_FLAGS)
        return unit_flags();
    if (request == REQUEST_DIRECTORIES)
        return (uintptr_t)arcprof_directories();
    if (request == REQUEST_FIRST_DIRECTORY)
        return (uintptr_t)arcprof_first_directory();
    if (request == REQUEST_MEND)
        return arcprof_arena.header && arcprof_disk_mend(argument);
    if (request == REQUEST_GUARD && arcprof_arena.header)
        arcprof_disk_guard();
    else if (request >= 0 && module.started)
        obey((enum arcprof_command)request);
    return 0;
}

static void forget_commander(void)
{
    module.commander = 0;
}

/* exit runs this before the destructors of a library that dlopen loaded; dlclose runs it after
   those of the default priority.  */
static void note_exit(void)
{
    module.is_exiting = true;
}

__attribute__((destructor)) static void note_unloading(void)
{
    module.is_unloading = module.may_be_unloaded && !module.is_exiting;
}

/* Priorities below 101 are the implementation's, which is what a profiler is part of.  */
#pragma GCC diagnostic ignored "-Wprio-ctor-dtor"

__attribute__((constructor(1))) void __arcprof_start(void)
{
    if (ARCPROF_N_UNITS == 0 || module.started)
        return;
    int saved_errno = errno, cancellation;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    module.status = (unsigned)arcprof_broadcast(REQUEST_STATUS, 0);
    arcprof_process_flags = (unsigned)arcprof_broadcast(REQUEST_FLAGS, 0);
    arcprof_directory_open((struct directory *)arcprof_broadcast(REQUEST_DIRECTORIES, 0));
    struct segment home = arcprof_segment_of(&module);
    module.may_be_unloaded = home.is_in_library && !home.has_tls;
    if (module.may_be_unloaded)
        atexit(note_exit);
    pthread_atfork(NULL, NULL, forget_commander);

    arcprof_threads_prepare();
    int cause = open_arena(home.is_in_library);
    if (cause)
        complain("cannot write the profile, so this run is not counted", strerror(cause));
    module.started = true;
    arcprof_threads_start(arcprof_delta_offset(
        !home.is_in_library || unit_flags() & ARCPROF_UNIT_STATIC_TLS, home.has_tls));
    pthread_setcancelstate(cancellation, NULL);
    errno = saved_errno;
}

/* The kernel's list of a thread's robust mutexes runs through the mapping, so that must stay if
   any other thread locked a slot through it.  */
static void unload(void)
{
    arcprof_threads_stop();
    arcprof_values_close();
    arcprof_directory_close();
    arcprof_block_trace_close();
    if (arcprof_arena.header && arcprof_slot_release())
        arcprof_views_close();
    arcprof_arena.header = NULL;
    arcprof_disk_unguard();
}

/* At exit a library's code can still be called, and system calls may be forbidden.  */
__attribute__((destructor(1))) static void finish(void)
{
    if (!module.started || atomic_exchange(&module.ended, true))
        return;
    int saved_errno = errno;
    if (arcprof_arena.header) {
        arcprof_collect_own_counts();
        arcprof_arena.state->ends++;
        if (!is_confined())
            arcprof_disk_flush();
    }
    if (module.is_unloading)
        unload();
    errno = saved_errno;
}
