/* SPDX-License-Identifier: MIT-0

   Finding or making the module's arena.  The file is sparse.  */
#include "runtime/include/arcprof-module.h"
#include "runtime/runtime.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

/* Slots cost no disk or memory until they are used.  A large module gets fewer, down to a floor, to
   keep a mapping of them all within the budget.  */
static const uint64_t default_slots = 1024, fewest_slots = 64;
static const uint64_t mapping_budget = sizeof(void *) == 8 ? 1 << 30 : 1 << 26;

/* So many slots are made ready at start-up, as far as these bytes allow, so that a thread takes one
   with no system call.  The second budget is for a program that may forbid those.  */
static const uint64_t most_ready_slots = 32, fewest_ready_slots = 2;
static const uint64_t ready_budget = 1 << 19, confined_budget = 1 << 24;

/* How many arenas of one module and host there may be.  Another is needed for each exclusive
   run at one time, and in place of one that is crowded, damaged or another user's.  */
static const unsigned pool_limit = 4096;

static uint64_t choose_slots(const struct arcprof_raw_header *header)
{
    struct arena_layout one = arena_layout(header);
    uint64_t slots = mapping_budget / one.area_size;
    slots = slots > default_slots ? default_slots : slots < fewest_slots ? fewest_slots : slots;

    uint64_t number = arcprof_setting("ARCPROF_SLOTS");
    if (number && number != UINT64_MAX)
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

static uint64_t least(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static uint64_t ready_slots(const struct arcprof_raw_header *header,
                            const struct arena_request *request)
{
    uint64_t slots = (request->maps_whole ? confined_budget : ready_budget) /
                     (arena_layout(header).area_size + arcprof_values_size());
    return slots < fewest_ready_slots ? fewest_ready_slots : least(slots, most_ready_slots);
}

static int write_at(int fd, const void *bytes, size_t size, uint64_t *offset)
{
    while (size) {
        ssize_t written = pwrite(fd, bytes, size, (off_t)*offset);
        if (written < 0)
            return errno;
        bytes = (const char *)bytes + written;
        size -= (size_t)written;
        *offset += (uint64_t)written;
    }
    return 0;
}

/* In whole pages, as a write to a mapping needs room for all of its page.  A file system that
   cannot reserve has nothing to offer.  */
static int reserve(int fd, const struct arena_layout *at, uint64_t from, uint64_t to)
{
    uint64_t page_size = getauxval(AT_PAGESZ);
    from -= from % page_size;
    int cause =
        posix_fallocate(fd, (off_t)from, (off_t)(least(round_up(to, page_size), at->size) - from));
    return cause == EOPNOTSUPP ? 0 : cause;
}

static int write_units(int fd, const struct arcprof_raw_header *header)
{
    uint64_t offset = 0;
    int cause = write_at(fd, header, sizeof *header, &offset);
    for (size_t i = 0; i < ARCPROF_N_UNITS && !cause; i++) {
        struct arcprof_raw_unit raw;
        arcprof_describe_unit(&raw, &arcprof_units[i]);
        if (!(cause = write_at(fd, &raw, sizeof raw, &offset)))
            cause = write_at(fd, arcprof_units[i].records, arcprof_units[i].records_size, &offset);
    }
    return cause;
}

/* Room is reserved for all but the ledger and the later slots, so there is always one slot.  */
static int write_arena(int fd, const struct arcprof_raw_header *header, uint64_t n_ready)
{
    struct arena_layout at = arena_layout(header);
    arcprof_disk_prepare(fd);
    int cause = ftruncate(fd, (off_t)at.size) == 0 ? reserve(fd, &at, 0, at.areas) : errno;
    uint64_t n_backed = 0, offset = at.state;
    while (!cause && n_backed < least(n_ready, header->n_slots) &&
           !(cause = reserve(fd, &at, area_offset(&at, AREA_FIRST_SLOT + n_backed),
                             area_offset(&at, AREA_FIRST_SLOT + n_backed + 1))))
        n_backed++;
    if (!n_backed || (cause = write_units(fd, header)))
        return cause;

    struct arena_state state = {.slots_used = 1};
    cause = write_at(fd, &state, sizeof state, &offset);
    offset = at.locks;
    /* An unlocked mutex holds no address, so it can be made here.  */
    static struct slot_lock locks[64];
    for (uint64_t slot = 0; slot < header->n_slots && !cause;) {
        size_t count = 0;
        for (; count < sizeof locks / sizeof *locks && slot < header->n_slots && !cause; slot++) {
            locks[count].backed = slot < n_backed;
            cause = arcprof_lock_make(&locks[count++].mutex);
        }
        cause = cause ? cause : write_at(fd, locks, count * sizeof *locks, &offset);
    }
    return cause;
}

/* The arena gets its name only when it is whole.  Of several runs that race, one wins.  */
static int create(const char *path, struct arcprof_raw_header header, uint64_t n_ready)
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
    int cause = write_arena(fd, &header, n_ready);
    if (!cause && link(draft, path) != 0 && errno != EEXIST)
        cause = errno;
    close(fd);
    unlink(draft);
    return cause;
}

static int map_arena(int fd, const char *path, struct arcprof_raw_header *header,
                     const struct arena_request *request)
{
    uint64_t n_slots = request->maps_whole ? header->n_slots : ready_slots(header, request);
    int cause = arcprof_views_open(fd, path, header, least(n_slots, header->n_slots));
    if (cause)
        return cause;
    arcprof_disk_examine(fd);
    arcprof_disk_guard();
    uint64_t n_used = arcprof_arena.state->slots_used;
    if (n_used == 0 || n_used > header->n_slots) {
        arcprof_views_close();
        return EBUSY;
    }
    /* Other runs hold the first slots, and a run that resets reads them all.  */
    uint64_t n_more = request->exclusive ? n_used : arena_users(&arcprof_arena);
    if (!n_more || n_slots >= header->n_slots)
        return 0;
    arcprof_views_close();
    return arcprof_views_open(fd, path, header, least(n_slots + n_more, header->n_slots));
}

/* Returns EBUSY if the file exists, but is not for this run.  */
static int adopt(const char *path, const struct arcprof_raw_header *expected,
                 const struct arena_request *request)
{
    int fd = open(path, O_RDWR | O_CLOEXEC | O_NOFOLLOW);
    if (fd < 0)
        return errno == EACCES && access(path, F_OK) == 0 ? EBUSY : errno;

    static struct arcprof_raw_header found;
    struct arcprof_raw_header wanted = *expected;
    int cause = EBUSY;
    if (pread(fd, &found, sizeof found, 0) == sizeof found) {
        wanted.n_slots = found.n_slots;
        wanted.created = found.created;
        wanted.check = arcprof_header_check(&wanted);
        if (memcmp(&found, &wanted, sizeof found) == 0 &&
            (uint64_t)lseek(fd, 0, SEEK_END) == arena_layout(&found).size)
            cause = map_arena(fd, path, &found, request);
    }
    close(fd);
    return cause;
}

static bool is_usable(bool exclusive)
{
    if (exclusive && arena_users(&arcprof_arena) > 0)
        return false;
    /* Taking a slot decides between runs that race.  Only the first may have an arena to itself,
       and those that share one leave half of it to their threads.  */
    uint64_t slot = 0;
    int cause = arcprof_slot_claim(&slot);
    bool has_room = !cause && 2 * arcprof_slots_of_others() < arcprof_arena.header->n_slots;
    bool usable = exclusive ? !cause && slot == 0 : has_room || cause == ENOSPC;
    /* The thread that opens a library may never enter it.  */
    if (!usable || (!exclusive && arcprof_arena.header->flags & ARCPROF_RAW_LIBRARY))
        arcprof_slot_release();
    return usable;
}

int arcprof_arena_open(const struct arena_request *request)
{
    struct arcprof_raw_header header;
    arcprof_describe_module(&header, request->flags);
    /* Hosts have arenas of their own: a network file system shares neither pages nor locks.  */
    uint32_t host = host_digest();
    static char path[PATH_MAX];

    for (unsigned n = 0; n < pool_limit; n++) {
        if ((size_t)snprintf(path, sizeof path, "%s/%08" PRIx32 "-%016" PRIx64 "-%s%u" RAW_SUFFIX,
                             request->folder, host, header.module, request->exclusive ? "x" : "",
                             n) >= sizeof path)
            return ENAMETOOLONG;
        int cause = adopt(path, &header, request);
        if (cause == ENOENT && (cause = create(path, header, ready_slots(&header, request))) == 0)
            cause = adopt(path, &header, request);
        if (cause == EBUSY)
            continue;
        if (cause || is_usable(request->exclusive))
            return cause;
        arcprof_views_close();
    }
    return EBUSY;
}
