/* The kernel's ring buffers of records, one for each processor.  */
#ifndef ARCPROF_SAMPLE_RINGS_H
#define ARCPROF_SAMPLE_RINGS_H

#include <linux/perf_event.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Starts zeroed, and stays so if its processor is off.  */
struct ring {
    struct perf_event_mmap_page *control;
    int event; /* The descriptor that it belongs to.  */
    uint64_t head;
    struct perf_event_header *next; /* A copy of the next record; of size 0 if there is none.  */
};

/* Returns 0 or an errno.  */
int ring_open(struct ring *ring, int event);
void ring_close(struct ring *ring);

/* Gives TAKE what the rings hold, in order of time, since a sample may depend on a mapping made on
   another processor.  It is told whether the record is the last of its ring.  */
void rings_drain(struct ring *rings, size_t count,
                 void (*take)(void *context, const struct ring *ring, bool is_last), void *context);

#endif
