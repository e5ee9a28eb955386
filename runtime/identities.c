/* SPDX-License-Identifier: MIT-0

   From a function's address to its identity, which means the same in every run.

   The plugin lists the functions whose addresses a unit takes.  Each module makes a hash table of
   its list, its "directory", and the directories of a process form a chain.  They are mappings of
   their own, because a thread may be searching one while its library is unloaded.

   A use of the list's bounds would make the linker keep all of it, and with that every listed
   function, dead or not.  So the runtime has an entry of its own, and looks to either side of that.
 */
#include "runtime/general-registers.h"

#include "runtime/runtime.h"

#include <sys/mman.h>

struct listing {
    _Alignas(8) uintptr_t address;
    _Alignas(8) uint64_t identity;
};

static volatile struct arcprof_listing own_entry
    __attribute__((section(ARCPROF_FUNCTIONS_SECTION), aligned(8))) = {.check = UINT64_MAX};

enum {
    DIRECTORY_FILLING,
    DIRECTORY_READY,
    DIRECTORY_FREE
};

struct directory {
    struct directory *_Atomic next;
    _Atomic int state;
    size_t capacity; /* A power of two; at least half of the buckets are empty.  */
    struct listing buckets[];
};

static struct directory *_Atomic chain, *own;

static size_t size_in_bytes(size_t capacity)
{
    return sizeof(struct directory) + capacity * sizeof(struct listing);
}

/* That of ADDRESS, or the empty one where it belongs.  */
static struct listing *find_bucket(struct directory *directory, uintptr_t address)
{
    for (size_t i = (size_t)arcprof_mix(0, address);; i++) {
        struct listing *bucket = &directory->buckets[i & (directory->capacity - 1)];
        if (bucket->address == address || !bucket->address)
            return bucket;
    }
}

/* A library that is opened again and again takes over the directory that it left.  */
static struct directory *find_room(size_t capacity)
{
    for (struct directory *directory = chain; directory; directory = directory->next)
        if (directory->capacity == capacity &&
            atomic_compare_exchange_strong(&directory->state, &(int){DIRECTORY_FREE},
                                           DIRECTORY_FILLING)) {
            for (size_t i = 0; i < capacity; i++)
                directory->buckets[i].address = 0;
            return directory;
        }
    struct directory *made = arcprof_map_zeros(size_in_bytes(capacity));
    if (!made)
        return NULL;
    made->capacity = capacity;
    if (chain) {
        struct directory *next = chain->next;
        do
            made->next = next;
        while (!atomic_compare_exchange_weak(&chain->next, &next, made));
    } else {
        chain = made;
    }
    return made;
}

static bool is_listing(uintptr_t place, const struct segment *segment)
{
    const volatile struct arcprof_listing *listing = (const void *)place;
    return place >= segment->start && place + sizeof *listing <= segment->end &&
           listing->check == ~listing->identity;
}

/* musl runs the constructors of several libraries at once.  Two may then each start a chain, and
   not know the other's functions.  */
void arcprof_directory_open(struct directory *directories)
{
    uintptr_t first = (uintptr_t)&own_entry, end = first;
    struct segment segment = arcprof_segment_of((const void *)first);
    while (is_listing(first - sizeof own_entry, &segment))
        first -= sizeof own_entry;
    while (is_listing(end, &segment))
        end += sizeof own_entry;
    const volatile struct arcprof_listing *listings = (const void *)first;
    size_t n_listings = (end - first) / sizeof own_entry, capacity = 2;
    while (capacity < 2 * n_listings)
        capacity *= 2;
    chain = directories;
    own = find_room(capacity);
    if (!own)
        return;
    for (size_t i = 0; i < n_listings; i++)
        *find_bucket(own, (uintptr_t)listings[i].address) =
            (struct listing){(uintptr_t)listings[i].address, listings[i].identity};
    own->state = DIRECTORY_READY;
}

void arcprof_directory_close(void)
{
    if (!own)
        return;
    own->state = DIRECTORY_FREE;
    if (own == chain && !own->next)
        munmap(own, size_in_bytes(own->capacity));
    chain = own = NULL;
}

struct directory *arcprof_directories(void)
{
    return chain;
}

uint64_t arcprof_identity_of(uintptr_t address)
{
    for (struct directory *directory = chain; directory; directory = directory->next) {
        const struct listing *bucket =
            directory->state == DIRECTORY_READY ? find_bucket(directory, address) : NULL;
        if (bucket && bucket->address)
            return bucket->identity;
    }
    return 0;
}
