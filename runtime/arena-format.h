/* SPDX-License-Identifier: MIT-0

   The arena: the raw file that running programs map and count in (doc/format-raw.md).  The
   runtime and the tool both work on it, so its layout and its arithmetic are here.

   Every thread counts in a slot of its own, a copy of the module's counters.  A slot's lock is a
   robust mutex, which the kernel frees however its thread ends; the next thread then counts on
   top of what is there.  So a counter's value is its sum over the slots.

   Nobody else may write to a slot, so resetting and pausing are book-keeping in three more
   areas, the ledger:  value = (paused ? frozen : sum of slots) - dropped.  */
#ifndef ARCPROF_ARENA_FORMAT_H
#define ARCPROF_ARENA_FORMAT_H

#include "runtime/include/arcprof-raw.h"
#include "runtime/include/arcprof.h"
#include "runtime/histogram-format.h"

#include <linux/futex.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/utsname.h>

/* Files in a database folder.  */
#define RAW_SUFFIX ".raw"
#define LAST_RUN_FILE "last-run"   /* Changes with each run, for build tools to depend on.  */
#define SHORTFALL_FILE "shortfall" /* Empty: some run could not make its arena.  */
/* Cancels that file.  A full disk that copies on write can remove a file, but not make one.  */
#define NOT_YET_SUFFIX ".not-yet"

enum {
    ARENA_ALIGNMENT = 4096,
    ARENA_SLOT_LIMIT = 1 << 20
};

/* Follows the units.  */
struct arena_state {
    _Atomic uint64_t starts, forks, ends; /* Of processes.  */
    _Atomic uint64_t claims;              /* Of slots, ever.  */
    _Atomic uint64_t slots_used;          /* No slot from this one on was ever claimed.  */
    _Atomic uint64_t shortfalls;          /* Threads with no slot, and ledgers with no disk.  */
    _Atomic uint64_t last_complainer;     /* The start whose family last reported a shortfall.  */
    _Atomic uint64_t generation;          /* Of the ledger: 0 if unused, odd while it changes.  */
    _Atomic uint64_t paused;
};

struct slot_lock {
    union {
        pthread_mutex_t mutex;
        _Atomic uint32_t words[2]; /* The owner's thread number: glibc's first, musl's second.  */
        char space[48];
    };
    _Atomic uint64_t owner;  /* Says which thread of which process took it.  */
    _Atomic uint64_t backed; /* The disk has room for the slot, so touching it is safe.  */
};

_Static_assert(sizeof(struct slot_lock) == 64, "the lock's size is part of the format");

enum arena_area {
    AREA_DROPPED,
    AREA_FROZEN,
    AREA_KEPT, /* The values that a reset by the program goes back to.  */
    AREA_FIRST_SLOT
};

/* Offsets and sizes in bytes.  */
struct arena_layout {
    uint64_t state, locks, histograms, areas, area_size, size;
};

struct arena {
    struct arcprof_raw_header *header;
    struct arena_state *state;
    struct slot_lock *locks;
    struct histograms *histograms;
    struct arena_layout layout;
    uintptr_t start;   /* Where the file's first byte is, or would be if that were mapped.  */
    uint64_t n_mapped; /* Slots.  */
};

/* Stands for this host in the names of files, as a host is often named after its user.  */
static inline uint32_t host_digest(void)
{
    struct utsname system = {0};
    uname(&system);
    uint64_t digest = 0;
    for (const char *letter = system.nodename; *letter; letter++)
        digest = arcprof_mix(digest, (unsigned char)*letter);
    return (uint32_t)digest;
}

static inline uint64_t round_up(uint64_t size, uint64_t unit)
{
    return (size + unit - 1) / unit * unit;
}

/* The versions of the format differ in the size of their histograms.  */
static inline struct arena_layout arena_layout_with(const struct arcprof_raw_header *header,
                                                    uint64_t size_of_histograms)
{
    struct arena_layout at;
    at.state = round_up(sizeof *header + header->units_size, 64);
    at.locks = round_up(at.state + sizeof(struct arena_state), 64);
    at.histograms = at.locks + header->n_slots * sizeof(struct slot_lock);
    at.areas = round_up(at.histograms + size_of_histograms, ARENA_ALIGNMENT);
    at.area_size = round_up(header->n_counters * sizeof(uint64_t), ARENA_ALIGNMENT);
    at.size = at.areas + (AREA_FIRST_SLOT + header->n_slots) * at.area_size;
    return at;
}

static inline struct arena_layout arena_layout(const struct arcprof_raw_header *header)
{
    return arena_layout_with(header, histograms_size(header->n_sites));
}

static inline struct arena arena_from(struct arcprof_raw_header *header, uintptr_t start,
                                      struct arena_layout layout, uint64_t n_mapped)
{
    return (struct arena){header,
                          (void *)(start + (uintptr_t)layout.state),
                          (void *)(start + (uintptr_t)layout.locks),
                          (void *)(start + (uintptr_t)layout.histograms),
                          layout,
                          start,
                          n_mapped};
}

/* Of a file that is mapped whole.  */
static inline struct arena arena_at(void *mapping, struct arena_layout layout)
{
    struct arcprof_raw_header *header = mapping;
    return arena_from(header, (uintptr_t)mapping, layout, header->n_slots);
}

static inline uint64_t area_offset(const struct arena_layout *layout, uint64_t area)
{
    return layout->areas + area * layout->area_size;
}

static inline uint64_t *arena_area(const struct arena *arena, uint64_t area)
{
    return (void *)(arena->start + (uintptr_t)area_offset(&arena->layout, area));
}

/* The number of the thread that holds SLOT, or 0.  */
static inline uint32_t slot_holder(const struct arena *arena, uint64_t slot)
{
    return arena->locks[slot].words[arena->header->flags & ARCPROF_RAW_MUSL ? 1 : 0] &
           FUTEX_TID_MASK;
}

/* How many threads are counting now.  */
static inline uint64_t arena_users(const struct arena *arena)
{
    uint64_t users = 0;
    for (uint64_t slot = 0; slot < arena->state->slots_used; slot++)
        users += slot_holder(arena, slot) != 0;
    return users;
}

static inline uint64_t arena_slot_sum(const struct arena *arena, uint64_t counter)
{
    uint64_t sum = 0, used = arena->state->slots_used;
    for (uint64_t slot = 0; slot < used && slot < arena->n_mapped; slot++) {
        const volatile uint64_t *counters = arena_area(arena, AREA_FIRST_SLOT + slot);
        if (arena->locks[slot].backed && __builtin_add_overflow(sum, counters[counter], &sum))
            return UINT64_MAX;
    }
    return sum;
}

static inline uint64_t arena_gross(const struct arena *arena, uint64_t counter)
{
    return arena->state->paused ? arena_area(arena, AREA_FROZEN)[counter]
                                : arena_slot_sum(arena, counter);
}

static inline uint64_t difference_or_zero(uint64_t a, uint64_t b)
{
    return a > b ? a - b : 0;
}

static inline uint64_t arena_value(const struct arena *arena, uint64_t counter)
{
    uint64_t dropped = arena->state->generation ? arena_area(arena, AREA_DROPPED)[counter] : 0;
    return difference_or_zero(arena_gross(arena, counter), dropped);
}

/* For the counters.  The disk must have room for the ledger.  */
static inline void arena_command(const struct arena *arena, enum arcprof_command command)
{
    uint64_t *dropped = arena_area(arena, AREA_DROPPED), *frozen = arena_area(arena, AREA_FROZEN);
    const uint64_t *kept = arena_area(arena, AREA_KEPT);
    if (command != ARCPROF_RESET && (command == ARCPROF_PAUSE) == (arena->state->paused != 0))
        return;

    arena->state->generation |= 1;
    for (uint64_t i = 0; i < arena->header->n_counters; i++)
        if (command == ARCPROF_RESET)
            dropped[i] = difference_or_zero(arena_gross(arena, i), kept[i]);
        else if (command == ARCPROF_PAUSE)
            frozen[i] = arena_slot_sum(arena, i);
        else
            dropped[i] += difference_or_zero(arena_slot_sum(arena, i), frozen[i]);
    if (command != ARCPROF_RESET)
        arena->state->paused = command == ARCPROF_PAUSE;
    arena->state->generation++;
}

#endif
