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
        _Atomic uint32_t futex; /* Where glibc keeps the owner's thread number.  */
        char space[48];
    };
    _Atomic uint64_t owner;  /* Tells threads with one number in different containers apart.  */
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

static inline struct arena arena_at(void *mapping, struct arena_layout layout)
{
    struct arena arena = {.header = mapping, .layout = layout};
    arena.state = (void *)((char *)mapping + arena.layout.state);
    arena.locks = (void *)((char *)mapping + arena.layout.locks);
    arena.histograms = (void *)((char *)mapping + arena.layout.histograms);
    return arena;
}

static inline uint64_t *arena_area(const struct arena *arena, uint64_t area)
{
    return (void *)((char *)arena->header + arena->layout.areas + area * arena->layout.area_size);
}

static inline bool slot_is_held(struct slot_lock *lock)
{
    return (lock->futex & FUTEX_TID_MASK) != 0;
}

/* How many threads are counting now.  */
static inline uint64_t arena_users(const struct arena *arena)
{
    uint64_t users = 0;
    for (uint64_t slot = 0; slot < arena->state->slots_used; slot++)
        users += slot_is_held(&arena->locks[slot]);
    return users;
}

static inline uint64_t arena_slot_sum(const struct arena *arena, uint64_t counter)
{
    uint64_t sum = 0, used = arena->state->slots_used;
    for (uint64_t slot = 0; slot < used; slot++) {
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
