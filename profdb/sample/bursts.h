/* Bursts: the instructions that a thread runs next after a sample, found by emulation.  */
#ifndef ARCPROF_SAMPLE_BURSTS_H
#define ARCPROF_SAMPLE_BURSTS_H

#include "profdb/emulate/emulate.h"
#include "profdb/sample/recording.h"

#include <sys/types.h>

/* A thread as a sample found it.  */
struct snapshot {
    pid_t process, thread;
    struct thread_state state;
    double weight;
    const uint8_t *stack; /* From its stack pointer up.  */
    size_t stack_size;
};

struct bursts *bursts_create(struct recording *recording);

/* Counts nothing if the thread's memory cannot be read, or shows that it has run on.  */
void bursts_follow(struct bursts *bursts, struct snapshot *snapshot);

/* Adds them to the recording's modules, and frees BURSTS.  */
void bursts_finish(struct bursts *bursts);

#endif
