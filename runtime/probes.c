/* SPDX-License-Identifier: MIT-0

   mode=probe.  Each block that runs comes here.  The trace is summarised as it goes: the block and
   the one before it in its frame are an arc, whose counter is found and raised.  If ARCPROF_TRACE
   asks, the tokens are also kept, in a mapped file that a kill leaves whole.  */
#include "runtime/runtime.h"
#include "runtime/block-trace-format.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

static const uint64_t greatest_capacity = UINT32_MAX;

static struct block_trace_file *_Atomic trace;

static size_t trace_size(uint64_t capacity)
{
    return sizeof(struct block_trace_file) + capacity * sizeof(struct block_trace_entry);
}

static int create_trace(const char *path, uint64_t module, uint64_t capacity)
{
    /* Passing this limit would raise SIGXFSZ.  */
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && trace_size(capacity) > limit.rlim_cur)
        return EFBIG;
    int fd = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (fd < 0)
        return errno;
    /* A store into a hole would raise SIGBUS if the disk were full.  */
    int cause = posix_fallocate(fd, 0, (off_t)trace_size(capacity));
    struct block_trace_file *file =
        cause ? MAP_FAILED
              : mmap(NULL, trace_size(capacity), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (file == MAP_FAILED) {
        cause = cause ? cause : errno;
        unlink(path);
    } else {
        *file =
            (struct block_trace_file){BLOCK_TRACE_MAGIC, BLOCK_TRACE_VERSION, module, capacity, 0};
        trace = file;
    }
    close(fd);
    return cause;
}

int arcprof_block_trace_open(const char *folder, uint64_t start_number)
{
    const struct arena *arena = &arcprof_arena;
    uint64_t capacity = arcprof_setting("ARCPROF_TRACE");
    if (!capacity || trace)
        return 0;
    if (capacity > greatest_capacity ||
        capacity > (SIZE_MAX - sizeof(struct block_trace_file)) / sizeof(struct block_trace_entry))
        return EDOM;
    /* Not on the stack, which may be a small one.  */
    static char path[PATH_MAX];
    if ((size_t)snprintf(path, sizeof path, "%s/%08x-%016llx-%llu-%d" BLOCK_TRACE_SUFFIX, folder,
                         (unsigned)host_digest(), (unsigned long long)arena->header->module,
                         (unsigned long long)start_number, (int)getpid()) >= sizeof path)
        return ENAMETOOLONG;
    return create_trace(path, arena->header->module, capacity);
}

void arcprof_block_trace_close(void)
{
    struct block_trace_file *file = atomic_exchange(&trace, NULL);
    if (file)
        munmap(file, trace_size(file->capacity));
}

static void keep(struct block_trace_file *file, const uint64_t *counter)
{
    uint64_t slot;
    if (!arcprof_own_slot(&slot) || arcprof_arena.state->paused)
        return;
    uintptr_t offset = (uintptr_t)counter - (uintptr_t)arcprof_view(slot);
    /* A thread that is attaching counts outside the arena.  */
    if (offset >= arcprof_arena.layout.area_size)
        return;
    uint64_t position = file->length++;
    if (position < file->capacity)
        file->entries[position] =
            (struct block_trace_entry){(uint32_t)(offset / sizeof *counter + 1), (uint32_t)slot};
}

void __arcprof_probe(uint64_t *counters, const struct ways *ways, uint32_t previous)
{
    counters[ways->block_counter]++;
    uint32_t low = 0;
    for (uint32_t high = ways->n_arcs; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (ways->arcs[middle].source < previous)
            low = middle + 1;
        else
            high = middle;
    }
    if (low < ways->n_arcs && ways->arcs[low].source == previous)
        counters[ways->arcs[low].counter]++;
    struct block_trace_file *file = trace;
    if (file)
        keep(file, &counters[ways->block_counter]);
}
