/* SPDX-License-Identifier: MIT-0

   Giving each thread a slot of the arena.  The lowest free one is taken, so the disk in use
   follows the number of threads alive at once.  */
#include "runtime/general-registers.h"

#include "runtime/runtime.h"

#include <errno.h>

/* The low bits of a lock's owner, which repeat the thread's number.  The rest are of its identity.
 */
static const uint64_t number_bits = (1 << 22) - 1;

/* A bit for each slot that this process has taken, and for each that it locked through this mapping
   and not an earlier one.  The last bit stands for all later slots.  */
static _Atomic uint64_t taken, locked;

int arcprof_lock_make(pthread_mutex_t *mutex)
{
    pthread_mutexattr_t kind;
    pthread_mutexattr_init(&kind);
    pthread_mutexattr_setpshared(&kind, PTHREAD_PROCESS_SHARED);
    int cause = pthread_mutexattr_setrobust(&kind, PTHREAD_MUTEX_ROBUST);
    return cause ? cause : pthread_mutex_init(mutex, &kind);
}

uint64_t arcprof_lock_kind(void)
{
    struct slot_lock lock = {.words = {0}};
    arcprof_lock_make(&lock.mutex);
    /* There musl keeps the mutex's type.  */
    return lock.words[0] ? ARCPROF_RAW_MUSL : 0;
}

/* A later thread may have the identity of one that has ended, but it holds no lock by that.  */
bool arcprof_slot_is_of(uint64_t slot, uint64_t identity)
{
    uint32_t holder = slot_holder(&arcprof_arena, slot);
    return holder && arcprof_arena.locks[slot].owner == ((identity & ~number_bits) | holder);
}

bool arcprof_slot_find(uint64_t identity, uint64_t *slot)
{
    for (*slot = 0; *slot < arcprof_arena.state->slots_used; ++*slot)
        if (arcprof_slot_is_of(*slot, identity))
            return true;
    return false;
}

static bool try_lock(uint64_t slot)
{
    if (slot_holder(&arcprof_arena, slot))
        return false;
    pthread_mutex_t *mutex = &arcprof_arena.locks[slot].mutex;
    int cause = pthread_mutex_trylock(mutex);
    if (cause == EOWNERDEAD)
        cause = pthread_mutex_consistent(mutex);
    return cause == 0;
}

static void note_use(uint64_t slot)
{
    uint64_t used = arcprof_arena.state->slots_used;
    while (used <= slot &&
           !atomic_compare_exchange_weak(&arcprof_arena.state->slots_used, &used, slot + 1))
        continue;
}

static uint64_t bit_of(uint64_t slot)
{
    return UINT64_C(1) << (slot < 63 ? slot : 63);
}

static int prepare(uint64_t slot)
{
    struct slot_lock *lock = &arcprof_arena.locks[slot];
    if (!arcprof_view_map(slot))
        return ENOMEM;
    if (!lock->backed && !arcprof_back(arcprof_view(slot), arcprof_arena.layout.area_size))
        return ENOSPC;
    lock->backed = true;
    return 0;
}

int arcprof_slot_claim(uint64_t *slot)
{
    uint64_t identity = arcprof_thread_identity();
    arcprof_arena.state->claims++;
    /* A thread may still hold a slot from before its library was closed and opened again.  */
    if (arcprof_slot_find(identity, slot)) {
        taken |= bit_of(*slot);
        return prepare(*slot);
    }
    for (*slot = 0; *slot < arcprof_arena.header->n_slots; ++*slot) {
        if (!try_lock(*slot))
            continue;
        struct slot_lock *lock = &arcprof_arena.locks[*slot];
        int cause = prepare(*slot);
        if (cause) {
            pthread_mutex_unlock(&lock->mutex);
            return cause;
        }
        lock->owner = (identity & ~number_bits) | slot_holder(&arcprof_arena, *slot);
        taken |= bit_of(*slot);
        locked |= bit_of(*slot);
        note_use(*slot);
        return 0;
    }
    return EUSERS;
}

bool arcprof_slot_was_claimed(uint64_t slot)
{
    return taken & bit_of(slot) && arcprof_view(slot);
}

/* Sharers can lose each other's increments, but never what was there before them.  */
uint64_t arcprof_slot_to_share(void)
{
    uint64_t slot = ++arcprof_arena.state->claims % arcprof_arena.n_mapped;
    if (!arcprof_arena.locks[slot].backed)
        return 0;
    note_use(slot);
    return slot;
}

uint64_t arcprof_slots_of_others(void)
{
    uint64_t slot;
    return arena_users(&arcprof_arena) - arcprof_slot_find(arcprof_thread_identity(), &slot);
}

bool arcprof_slot_release(void)
{
    uint64_t slot;
    if (arcprof_slot_find(arcprof_thread_identity(), &slot)) {
        arcprof_arena.locks[slot].owner = 0;
        pthread_mutex_unlock(&arcprof_arena.locks[slot].mutex);
    }
    for (slot = 0; slot < arcprof_arena.state->slots_used; slot++)
        if (locked & bit_of(slot) && slot_holder(&arcprof_arena, slot))
            return false;
    arcprof_slots_forget();
    return true;
}

void arcprof_slots_forget(void)
{
    taken = 0;
    locked = 0;
}
