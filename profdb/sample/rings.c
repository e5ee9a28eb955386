#include "profdb/sample/rings.h"

#include "profdb/sample/perf-records.h"

#include <errno.h>
#include <libiberty.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* A user may lock 516 KiB for each processor, which two samplers can then share.  */
static const size_t ring_bytes = 128 << 10;

/* The first page is for control.  */
static size_t mapped_size(void)
{
    return (size_t)sysconf(_SC_PAGESIZE) + ring_bytes;
}

int ring_open(struct ring *ring, int event)
{
    void *memory = mmap(NULL, mapped_size(), PROT_READ | PROT_WRITE, MAP_SHARED, event, 0);
    if (memory == MAP_FAILED)
        return errno;
    *ring = (struct ring){memory, event, 0, xcalloc(1, UINT16_MAX + 1)};
    return 0;
}

void ring_close(struct ring *ring)
{
    if (ring->control)
        munmap(ring->control, mapped_size());
    free(ring->next);
    *ring = (struct ring){0};
}

static void copy_from_ring(const struct ring *ring, size_t size)
{
    const char *data = (const char *)ring->control + ring->control->data_offset;
    size_t start = ring->control->data_tail % ring_bytes;
    size_t before_wrap = size < ring_bytes - start ? size : ring_bytes - start;
    memcpy(ring->next, data + start, before_wrap);
    memcpy((char *)ring->next + before_wrap, data, size - before_wrap);
}

static void fetch(struct ring *ring)
{
    ring->next->size = 0;
    if (ring->control->data_tail == ring->head)
        return;
    copy_from_ring(ring, sizeof *ring->next);
    copy_from_ring(ring, ring->next->size);
    __atomic_store_n(&ring->control->data_tail, ring->control->data_tail + ring->next->size,
                     __ATOMIC_RELEASE);
}

void rings_drain(struct ring *rings, size_t count,
                 void (*take)(void *context, const struct ring *ring, bool is_last), void *context)
{
    for (struct ring *ring = rings; ring < rings + count; ring++)
        if (ring->control) {
            ring->head = __atomic_load_n(&ring->control->data_head, __ATOMIC_ACQUIRE);
            fetch(ring);
        }
    for (;;) {
        struct ring *earliest = NULL;
        for (struct ring *ring = rings; ring < rings + count; ring++)
            if (ring->control && ring->next->size &&
                (!earliest || perf_record_time(ring->next) < perf_record_time(earliest->next)))
                earliest = ring;
        if (!earliest)
            return;
        take(context, earliest, earliest->control->data_tail == earliest->head);
        fetch(earliest);
    }
}
