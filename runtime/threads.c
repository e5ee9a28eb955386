/* SPDX-License-Identifier: MIT-0

   Giving each thread its delta.  A thread that enters the module for the first time *attaches*: it
   takes a slot, and keeps the delta in a thread-local word, where instrumented code finds it.

   That code reads the word's offset from a page that the kernel wipes in the child of any fork.  At
   an offset of 0 it finds a pointer, which is even, and so it comes here.  The offset also stays 0
   in a library that has no static TLS; then every thread comes here each time.

   Attaching takes no lock, as it may happen in a signal handler.  */
#include "runtime/general-registers.h"

#include "runtime/include/arcprof-module.h"
#include "runtime/runtime.h"

#include <errno.h>
#include <sched.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
#if defined __x86_64__ || defined __i386__
    GREATEST_PAGE = 4096,
#else
    GREATEST_PAGE = 65536,
#endif
    N_HINTS = 512,
    N_ATTACHING = 64,
    /* The delta of the module's own data.  */
    OWN_DATA = 1,
    /* Newer than some of the headers that may build this.  */
    WIPE_ON_FORK = 18,
    CLONE3 = 435
};

struct page {
    _Alignas(GREATEST_PAGE) _Atomic intptr_t offset;
    _Atomic uint64_t process;       /* Tells this one from its relations.  */
    _Atomic bool is_known_to_libc;  /* Unless it was made by _Fork or a bare system call.  */
    _Atomic uintptr_t shared_delta; /* Of a slot that threads have had to share.  */
    /* By a hash of the thread pointer: the slot that it may hold, and who is attaching.  */
    _Atomic uint32_t hints[N_HINTS];
    _Atomic uintptr_t attaching[N_ATTACHING];
} __arcprof_page;

#ifdef __x86_64__
/* This takes x86-64.c from the archive, even where that comes before the program's objects.  */
__asm__(".globl __arcprof_find_delta_preserving");
#endif

static _Atomic bool is_open, has_own_counts;
static intptr_t offset_of_word;
static uint64_t family;

static uintptr_t thread_pointer(void)
{
    return (uintptr_t)__builtin_thread_pointer();
}

static uint32_t thread_hash(void)
{
    return (uint32_t)arcprof_mix(0, thread_pointer());
}

uint64_t arcprof_thread_identity(void)
{
    return arcprof_mix(__arcprof_page.process, thread_pointer());
}

bool arcprof_own_slot(uint64_t *slot)
{
    _Atomic uint32_t *hint = &__arcprof_page.hints[thread_hash() % N_HINTS];
    uint64_t identity = arcprof_thread_identity();
    if (!is_open || !arcprof_arena.header)
        return false;
    if (arcprof_slot_is_of(*slot = *hint, identity))
        return true;
    if (!arcprof_slot_find(identity, slot))
        return false;
    *hint = (uint32_t)*slot;
    return true;
}

static uintptr_t delta_to(const uint64_t *counters)
{
    return (uintptr_t)counters - (uintptr_t)arcprof_counters + 1;
}

static uintptr_t count_in_own_data(void)
{
    has_own_counts = true;
    return OWN_DATA;
}

uintptr_t arcprof_known_delta(void)
{
    /* IFUNC resolvers and a replaced malloc run before libc or its TLS is ready.  */
    if (!is_open)
        return count_in_own_data();
    if (__arcprof_page.offset)
        return 0;
    uint64_t slot;
    if (!arcprof_own_slot(&slot))
        return arcprof_arena.header || offset_of_word ? __arcprof_page.shared_delta : OWN_DATA;
    /* It may hold the slot from before its library was closed and opened again.  */
    return arcprof_slot_was_claimed(slot) ? delta_to(arcprof_view(slot)) : 0;
}

/* The number that libc would put in a lock, from the kernel's encoding of a thread's clock.  */
static long number_known_to_libc(void)
{
    clockid_t clock;
    return pthread_getcpuclockid(pthread_self(), &clock) == 0 ? ~(clock >> 3) : 0;
}

static void notice_fork(void)
{
    if (__arcprof_page.process)
        return;
    uint64_t none = 0, process = arcprof_mix(family, ++arcprof_arena.state->claims) | 1;
    arcprof_slots_forget();
    if (atomic_compare_exchange_strong(&__arcprof_page.process, &none, process))
        arcprof_arena.state->forks++;
}

static const char *describe(int cause)
{
    return cause == EUSERS   ? "more threads than slots; set ARCPROF_SLOTS for a new database"
           : cause == ENOSPC ? "No space left on device"
                             : "no room to map the profile";
}

static uintptr_t take_slot(bool can_lock)
{
    uint64_t slot;
    int cause = can_lock ? arcprof_slot_claim(&slot) : 0;
    if (can_lock && !cause) {
        arcprof_values_attach(slot);
        return delta_to(arcprof_view(slot));
    }
    arcprof_fall_short(cause ? describe(cause) : NULL);
    uintptr_t delta = delta_to(arcprof_view(arcprof_slot_to_share()));
    __arcprof_page.shared_delta = delta;
    return delta;
}

static uintptr_t attach(void)
{
    bool can_lock = true, renews_offset = true;
    if (!__arcprof_page.is_known_to_libc && arcprof_arena.header) {
        notice_fork();
        /* After a bare fork libc has the parent's number, and the kernel would free no lock.  */
        bool may_ask = !(arcprof_process_flags & ARCPROF_UNIT_CONFINES);
        long number = may_ask ? syscall(SYS_gettid) : -1;
        can_lock = number == number_known_to_libc();
        /* Until the thread that forked has come, its word is the parent's.  */
        renews_offset = !may_ask || number == getpid();
    }
    uintptr_t delta = arcprof_arena.header ? take_slot(can_lock) : OWN_DATA;
    if (offset_of_word)
        *(uintptr_t *)(thread_pointer() + (uintptr_t)offset_of_word) = delta;
    if (renews_offset)
        __arcprof_page.offset = offset_of_word;
    return delta;
}

static void move_own_counts(uintptr_t delta)
{
    uint64_t *slot = (uint64_t *)((uintptr_t)arcprof_counters + delta - 1);
    if (delta == OWN_DATA || !atomic_exchange(&has_own_counts, false))
        return;
    for (size_t i = 0; i < ARCPROF_N_COUNTERS; i++)
        if (arcprof_counters[i])
            slot[i] += __atomic_exchange_n(&arcprof_counters[i], 0, __ATOMIC_RELAXED);
}

uintptr_t __arcprof_find_delta(void)
{
    uintptr_t delta = arcprof_known_delta(), other = 0;
    if (delta)
        return delta;
    /* This thread may be here already: under a signal handler, or under a function of libc that
       the program has replaced.  */
    _Atomic uintptr_t *attaching = &__arcprof_page.attaching[thread_hash() % N_ATTACHING];
    if (!atomic_compare_exchange_strong(attaching, &other, thread_pointer()) &&
        other == thread_pointer())
        return count_in_own_data();
    int saved_errno = errno;
    delta = attach();
    errno = saved_errno;
    if (!other)
        *attaching = 0;
    move_own_counts(delta);
    return delta;
}

void arcprof_collect_own_counts(void)
{
    if (has_own_counts)
        move_own_counts(__arcprof_find_delta());
}

void __arcprof_before_call(long number, uintptr_t argument)
{
    uint64_t flags = number == CLONE3 && argument        ? *(const uint64_t *)argument
                     : number == SYS_clone || number < 0 ? argument
                                                         : 0;
    /* Two tasks would run at once with one thread pointer, and so in one slot.  */
    if (arcprof_arena.header && (flags & (CLONE_VM | CLONE_VFORK | CLONE_SETTLS)) == CLONE_VM)
        arcprof_fall_short(NULL);
}

/* An old kernel, or an emulator, wipes nothing.  */
static void wipe_page(void)
{
    __arcprof_page.offset = 0;
    __arcprof_page.process = 0;
    __arcprof_page.shared_delta = 0;
    for (unsigned i = 0; i < N_ATTACHING; i++)
        __arcprof_page.attaching[i] = 0;
}

/* The child attaches now, as it may be about to confine itself.  */
static void after_fork(void)
{
    if (!is_open || !arcprof_arena.header)
        return;
    wipe_page();
    notice_fork();
    __arcprof_page.is_known_to_libc = true;
    if (offset_of_word && *(uintptr_t *)(thread_pointer() + (uintptr_t)offset_of_word))
        __arcprof_find_delta();
}

void arcprof_threads_prepare(void)
{
    /* Processes in two containers can share a number, but not the kernel's random bytes.  Those
       also guard the stack, so only a mixture of the two halves goes into the file.  */
    const uint64_t *random = (const void *)getauxval(AT_RANDOM);
    uint64_t halves[2];
    memcpy(halves, random, sizeof halves);
    family = arcprof_mix(arcprof_mix((uint64_t)getpid(), halves[0]), halves[1]) | 1;
    __arcprof_page.process = family;
    __arcprof_page.is_known_to_libc = true;
    madvise(&__arcprof_page, sizeof __arcprof_page, WIPE_ON_FORK);
    pthread_atfork(NULL, NULL, after_fork);
}

void arcprof_threads_start(intptr_t delta_offset)
{
    __arcprof_page.offset = offset_of_word = delta_offset;
    is_open = true;
    uint64_t slot;
    if (arcprof_own_slot(&slot))
        arcprof_values_attach(slot);
    arcprof_collect_own_counts();
}

void arcprof_threads_stop(void)
{
    is_open = false;
    __arcprof_page.offset = 0;
}
