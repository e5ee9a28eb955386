/* SPDX-License-Identifier: MIT-0

   Mapping the arena.  mlockall and RLIMIT_AS count address space whether it is used or not, so at
   start-up only the first few slots are mapped.  Any other is mapped when a thread takes it, as a
   copy of the first mapping, which needs no path or descriptor after chroot, setuid or closefrom.
 */
#include "runtime/general-registers.h"

#include "runtime/runtime.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

static const char *file_path;
static uint64_t page_size;
/* By slot, for those past the first mapping.  */
static uint64_t *_Atomic *later_slots;

/* Whole pages of the file.  */
struct extent {
    uint64_t offset;
    size_t size;
};

static struct extent extent_of(uint64_t from, uint64_t to)
{
    from -= from % page_size;
    return (struct extent){from, (size_t)(round_up(to, page_size) - from)};
}

static struct extent up_to_slot(const struct arena_layout *layout, uint64_t n_slots)
{
    return extent_of(layout->state, area_offset(layout, AREA_FIRST_SLOT + n_slots));
}

static uint64_t slot_offset(uint64_t slot)
{
    return area_offset(&arcprof_arena.layout, AREA_FIRST_SLOT + slot);
}

static struct extent extent_of_slot(uint64_t slot)
{
    return extent_of(slot_offset(slot), slot_offset(slot + 1));
}

static char *map_file(int fd, struct extent extent)
{
    void *mapping =
        mmap(NULL, extent.size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, (off_t)extent.offset);
    if (mapping == MAP_FAILED)
        return NULL;
    /* Read-ahead would fill the holes with pages that nobody wants.  */
    madvise(mapping, extent.size, MADV_RANDOM);
    return mapping;
}

void *arcprof_map_zeros(size_t size)
{
    void *zeros = mmap(NULL, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return zeros == MAP_FAILED ? NULL : zeros;
}

int arcprof_views_open(int fd, const char *path, struct arcprof_raw_header *header,
                       uint64_t n_slots)
{
    file_path = path;
    page_size = getauxval(AT_PAGESZ);
    struct arena_layout layout = arena_layout(header);
    struct extent first = up_to_slot(&layout, n_slots);
    char *mapping = map_file(fd, first);
    if (!mapping)
        return errno;
    later_slots = arcprof_map_zeros((size_t)header->n_slots * sizeof *later_slots);
    if (!later_slots) {
        munmap(mapping, first.size);
        return ENOMEM;
    }
    arcprof_arena =
        arena_from(header, (uintptr_t)mapping - (uintptr_t)first.offset, layout, n_slots);
    return 0;
}

static char *pages_of_slot(uint64_t slot)
{
    return (char *)later_slots[slot] - slot_offset(slot) % page_size;
}

static void for_each_view(int (*act)(void *, size_t))
{
    for (uint64_t slot = arcprof_arena.n_mapped; slot < arcprof_arena.header->n_slots; slot++)
        if (later_slots[slot])
            act(pages_of_slot(slot), extent_of_slot(slot).size);
    struct extent first = up_to_slot(&arcprof_arena.layout, arcprof_arena.n_mapped);
    act((void *)(arcprof_arena.start + (uintptr_t)first.offset), first.size);
}

static int write_back(void *pages, size_t size)
{
    return (int)syscall(SYS_msync, pages, size, MS_SYNC);
}

void arcprof_views_flush(void)
{
    for_each_view(write_back);
}

void arcprof_views_close(void)
{
    for_each_view(munmap);
    munmap(later_slots, (size_t)arcprof_arena.header->n_slots * sizeof *later_slots);
    arcprof_arena.header = NULL;
}

/* Valgrind and QEMU cannot copy a mapping.  */
static char *map_by_path(struct extent extent)
{
    int cancellation;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    struct arcprof_raw_header found;
    int fd = open(file_path, O_RDWR | O_CLOEXEC | O_NOFOLLOW);
    char *mapping = pread(fd, &found, sizeof found, 0) == sizeof found &&
                            found.check == arcprof_arena.header->check
                        ? map_file(fd, extent)
                        : NULL;
    close(fd);
    pthread_setcancelstate(cancellation, NULL);
    return mapping;
}

static char *map_again(struct extent extent)
{
    struct extent first = up_to_slot(&arcprof_arena.layout, arcprof_arena.n_mapped);
    uint64_t last_page = first.offset + first.size - page_size;
    uint64_t from = extent.offset < last_page ? extent.offset : last_page;
    size_t skipped = (size_t)(extent.offset - from);
    /* An old size of 0 asks for a second mapping of the same file.  */
    char *copy = mremap((void *)(arcprof_arena.start + (uintptr_t)from), 0, skipped + extent.size,
                        MREMAP_MAYMOVE);
    if (copy == MAP_FAILED)
        return map_by_path(extent);
    if (skipped)
        munmap(copy, skipped);
    return copy + skipped;
}

uint64_t *arcprof_view(uint64_t slot)
{
    return slot < arcprof_arena.n_mapped ? arena_area(&arcprof_arena, AREA_FIRST_SLOT + slot)
                                         : later_slots[slot];
}

/* Only the slot's holder comes here.  */
bool arcprof_view_map(uint64_t slot)
{
    char *pages = arcprof_view(slot) ? NULL : map_again(extent_of_slot(slot));
    if (pages)
        later_slots[slot] = (uint64_t *)(pages + slot_offset(slot) % page_size);
    return arcprof_view(slot);
}

bool arcprof_views_hold(uintptr_t address)
{
    struct extent first = up_to_slot(&arcprof_arena.layout, arcprof_arena.n_mapped);
    bool holds = address - arcprof_arena.start - (uintptr_t)first.offset < first.size;
    for (uint64_t slot = arcprof_arena.n_mapped; slot < arcprof_arena.header->n_slots; slot++)
        holds |= later_slots[slot] &&
                 address - (uintptr_t)pages_of_slot(slot) < extent_of_slot(slot).size;
    return holds;
}

/* A slot that is first used meanwhile has nothing in it yet.  */
bool arcprof_views_command(enum arcprof_command command)
{
    uint64_t n_used = arcprof_arena.state->slots_used;
    if (n_used <= arcprof_arena.n_mapped) {
        arena_command(&arcprof_arena, command);
        return true;
    }
    struct extent all = up_to_slot(&arcprof_arena.layout, n_used);
    char *copy = map_again(all);
    if (!copy)
        return false;
    struct arena wider = arena_from(arcprof_arena.header, (uintptr_t)copy - (uintptr_t)all.offset,
                                    arcprof_arena.layout, n_used);
    arena_command(&wider, command);
    munmap(copy, all.size);
    return true;
}

bool arcprof_back(void *start, uint64_t size)
{
    /* The kernel adds zero to a word of each page.  Where our own store would raise SIGBUS, its
       store fails with EFAULT.  Unlike MADV_POPULATE_WRITE, every kernel has this.  */
    for (char *page = start; page < (char *)start + size; page += ARENA_ALIGNMENT)
        if (syscall(SYS_futex, page, FUTEX_WAKE_OP_PRIVATE, 0, NULL, page,
                    FUTEX_OP(FUTEX_OP_ADD, 0, FUTEX_OP_CMP_EQ, 0)) < 0 &&
            errno == EFAULT)
            return false;
    return true;
}
