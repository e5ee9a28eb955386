/* SPDX-License-Identifier: MIT-0

   Finding or making the module's arena.  The file is sparse and is mapped whole at start-up, so
   that nothing needs a path or a descriptor after chroot, setuid or closefrom.  */
#include "runtime/include/arcprof-module.h"
#include "runtime/runtime.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* Slots cost address space, but no disk or memory until they are used.  A large module gets
   fewer, down to a floor, to keep its mapping within the budget.  */
static const uint64_t default_slots = 1024, fewest_slots = 64;
static const uint64_t mapping_budget = sizeof(void *) == 8 ? 1 << 30 : 1 << 26;

/* How many arenas of one module and host there may be.  Another is needed for each exclusive
   run at one time, and in place of one that is crowded, damaged or another user's.  */
static const unsigned pool_limit = 4096;

static uint64_t choose_slots(const struct arcprof_raw_header *header)
{
    struct arena_layout one = arena_layout(header);
    uint64_t slots = mapping_budget / one.area_size;
    slots = slots > default_slots ? default_slots : slots < fewest_slots ? fewest_slots : slots;

    const char *wanted = secure_getenv("ARCPROF_SLOTS");
    uint64_t number = wanted ? strtoull(wanted, NULL, 10) : 0;
    if (number)
        slots = number < ARENA_SLOT_LIMIT ? number : ARENA_SLOT_LIMIT;

    /* Passing this limit would raise SIGXFSZ.  */
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
        uint64_t room = difference_or_zero(limit.rlim_cur, one.size + ARENA_ALIGNMENT) /
                        (one.area_size + sizeof(struct slot_lock));
        slots = slots < room ? slots : room;
    }
    return slots;
}

static void *map(int fd, uint64_t size)
{
    void *mapping = mmap(NULL, (size_t)size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (mapping == MAP_FAILED)
        return NULL;
    /* Read-ahead would fill the holes with pages that nobody wants.  */
    madvise(mapping, (size_t)size, MADV_RANDOM);
    return mapping;
}

static int fill(void *mapping, const struct arcprof_raw_header *header)
{
    char *next = mempcpy(mapping, header, sizeof *header);
    for (size_t i = 0; i < ARCPROF_N_UNITS; i++) {
        struct arcprof_raw_unit raw;
        arcprof_describe_unit(&raw, &arcprof_units[i]);
        next = mempcpy(next, &raw, sizeof raw);
        next = mempcpy(next, arcprof_units[i].records, arcprof_units[i].records_size);
    }

    struct arena arena = arena_at(mapping, arena_layout(header));
    pthread_mutexattr_t kind;
    pthread_mutexattr_init(&kind);
    pthread_mutexattr_setpshared(&kind, PTHREAD_PROCESS_SHARED);
    pthread_mutexattr_setrobust(&kind, PTHREAD_MUTEX_ROBUST);
    int cause = 0;
    for (uint64_t slot = 0; slot < header->n_slots && !cause; slot++)
        cause = pthread_mutex_init(&arena.locks[slot].mutex, &kind);
    arena.locks[0].backed = true;
    arena.state->slots_used = 1;
    return cause;
}

/* Room is reserved for all but the ledger and the later slots, so there is always one slot.  */
static int write_arena(int fd, const struct arcprof_raw_header *header)
{
    struct arena_layout at = arena_layout(header);
    int cause =
        ftruncate(fd, (off_t)at.size) == 0 ? posix_fallocate(fd, 0, (off_t)at.areas) : errno;
    if (!cause)
        cause = posix_fallocate(fd, (off_t)(at.areas + AREA_FIRST_SLOT * at.area_size),
                                (off_t)at.area_size);
    if (cause)
        return cause;
    void *mapping = map(fd, at.areas);
    if (!mapping)
        return errno;
    cause = fill(mapping, header);
    munmap(mapping, (size_t)at.areas);
    return cause;
}

/* The arena gets its name only when it is whole.  Of several runs that race, one wins.  */
static int create(const char *path, struct arcprof_raw_header header)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    header.created = (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
    header.n_slots = choose_slots(&header);
    header.check = arcprof_header_check(&header);
    if (header.n_slots == 0)
        return EFBIG;

    char draft[PATH_MAX + 64];
    snprintf(draft, sizeof draft, "%s.%d.%ld.new", path, (int)getpid(), now.tv_nsec);
    int fd = open(draft, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (fd < 0)
        return errno;
    int cause = write_arena(fd, &header);
    if (!cause && link(draft, path) != 0 && errno != EEXIST)
        cause = errno;
    close(fd);
    unlink(draft);
    return cause;
}

/* Returns EBUSY if the file exists, but is not for this run.  */
static int adopt(struct arena *arena, const char *path, const struct arcprof_raw_header *expected)
{
    int fd = open(path, O_RDWR | O_CLOEXEC | O_NOFOLLOW);
    if (fd < 0)
        return errno == EACCES && access(path, F_OK) == 0 ? EBUSY : errno;

    struct arcprof_raw_header found, wanted = *expected;
    struct stat status;
    int cause = EBUSY;
    if (pread(fd, &found, sizeof found, 0) == sizeof found && fstat(fd, &status) == 0) {
        wanted.n_slots = found.n_slots;
        wanted.created = found.created;
        wanted.check = arcprof_header_check(&wanted);
        uint64_t size = arena_layout(&found).size;
        if (memcmp(&found, &wanted, sizeof found) == 0 && (uint64_t)status.st_size == size) {
            void *mapping = map(fd, size);
            cause = mapping ? 0 : errno;
            if (mapping)
                *arena = arena_at(mapping, arena_layout(&found));
        }
    }
    close(fd);
    return cause;
}

static bool is_usable(const struct arena *arena, bool exclusive)
{
    if (arena->state->slots_used == 0 || arena->state->slots_used > arena->header->n_slots)
        return false;
    if (exclusive && arena_users(arena) > 0)
        return false;
    /* Taking a slot decides between runs that race.  Only the first may have an arena to itself,
       and those that share one leave half of it to their threads.  */
    uint64_t slot = 0;
    int cause = arcprof_slot_claim(arena, &slot);
    bool has_room = !cause && 2 * arcprof_slots_of_others(arena) < arena->header->n_slots;
    bool usable = exclusive ? !cause && slot == 0 : has_room || cause == ENOSPC;
    /* The thread that opens a library may never enter it.  */
    if (!usable || (!exclusive && arena->header->flags & ARCPROF_RAW_LIBRARY))
        arcprof_slot_release(arena);
    return usable;
}

int arcprof_arena_open(struct arena *arena, const char *folder, uint64_t flags, bool exclusive)
{
    struct arcprof_raw_header header;
    arcprof_describe_module(&header, flags);
    /* Hosts have arenas of their own: a network file system shares neither pages nor locks.  */
    uint32_t host = host_digest();
    char path[PATH_MAX];

    for (unsigned n = 0; n < pool_limit; n++) {
        if ((size_t)snprintf(path, sizeof path, "%s/%08" PRIx32 "-%016" PRIx64 "-%s%u" RAW_SUFFIX,
                             folder, host, header.module, exclusive ? "x" : "", n) >= sizeof path)
            return ENAMETOOLONG;
        struct arena found = {0};
        int cause = adopt(&found, path, &header);
        if (cause == ENOENT && (cause = create(path, header)) == 0)
            cause = adopt(&found, path, &header);
        if (cause && cause != EBUSY)
            return cause;
        if (found.header && is_usable(&found, exclusive)) {
            *arena = found;
            return 0;
        }
        if (found.header)
            munmap(found.header, (size_t)found.layout.size);
    }
    return EBUSY;
}
