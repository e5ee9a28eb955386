/* SPDX-License-Identifier: MIT-0

   Giving each thread a slot of the arena.  The lowest free one is taken, so the disk in use
   follows the number of threads alive at once.  */
#include "runtime/runtime.h"

#include <errno.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

bool arcprof_areas_back(const struct arena *arena, uint64_t first, uint64_t count)
{
    /* The kernel adds zero to a word of each page.  Where our own store would raise SIGBUS, its
       store fails with EFAULT.  Unlike MADV_POPULATE_WRITE, every kernel has this.  */
    char *end = (char *)arena_area(arena, first + count);
    for (char *page = (char *)arena_area(arena, first); page < end; page += ARENA_ALIGNMENT)
        if (syscall(SYS_futex, page, FUTEX_WAKE_OP_PRIVATE, 0, NULL, page,
                    FUTEX_OP(FUTEX_OP_ADD, 0, FUTEX_OP_CMP_EQ, 0)) < 0 &&
            errno == EFAULT)
            return false;
    return true;
}

static bool try_lock(struct slot_lock *lock)
{
    if (slot_is_held(lock))
        return false;
    int cause = pthread_mutex_trylock(&lock->mutex);
    if (cause == EOWNERDEAD)
        cause = pthread_mutex_consistent(&lock->mutex);
    return cause == 0;
}

/* Threads in two containers can share a number and an address, but not the kernel's random bytes.
   Those also guard the stack, so only a mixture of the two halves goes into the file.  */
static uint64_t identity(void)
{
    uint64_t random[2];
    memcpy(random, (const void *)getauxval(AT_RANDOM), sizeof random);
    return arcprof_mix(arcprof_mix((uintptr_t)pthread_self(), random[0]), random[1]);
}

/* A thread may still hold a slot from before its library was closed and opened again.  */
static struct slot_lock *find_own(const struct arena *arena)
{
    uint32_t number = (uint32_t)gettid();
    for (uint64_t slot = 0; slot < arena->state->slots_used; slot++)
        if ((arena->locks[slot].futex & FUTEX_TID_MASK) == number &&
            arena->locks[slot].owner == identity())
            return &arena->locks[slot];
    return NULL;
}

static int take_free(const struct arena *arena, uint64_t *slot)
{
    for (*slot = 0; *slot < arena->header->n_slots; ++*slot) {
        struct slot_lock *lock = &arena->locks[*slot];
        if (!try_lock(lock))
            continue;
        if (!lock->backed && !arcprof_areas_back(arena, AREA_FIRST_SLOT + *slot, 1)) {
            pthread_mutex_unlock(&lock->mutex);
            return ENOSPC;
        }
        lock->backed = true;
        lock->owner = identity();
        uint64_t used = arena->state->slots_used;
        while (used <= *slot &&
               !atomic_compare_exchange_weak(&arena->state->slots_used, &used, *slot + 1))
            continue;
        return 0;
    }
    return EUSERS;
}

int arcprof_slot_claim(const struct arena *arena, uint64_t *slot)
{
    uint64_t turn = arena->state->claims++;
    struct slot_lock *own = find_own(arena);
    if (own) {
        *slot = (uint64_t)(own - arena->locks);
        return 0;
    }
    int cause = take_free(arena, slot);
    if (cause) {
        /* Sharers can lose each other's increments, but never what was there before them.  */
        *slot = turn % arena->state->slots_used;
        if (!arena->locks[*slot].backed)
            *slot = 0;
    }
    return cause;
}

uint64_t arcprof_slots_of_others(const struct arena *arena)
{
    return arena_users(arena) - (find_own(arena) != NULL);
}

void arcprof_slot_release(const struct arena *arena)
{
    struct slot_lock *own = find_own(arena);
    if (own) {
        own->owner = 0;
        pthread_mutex_unlock(&own->mutex);
    }
}
