/* Two threads in one hot function.  They share no data, so any cache line that moves between
   their cores holds a profiler's counters.  */

#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum {
    THREADS = 2,
    STEPS = 30000000
};

struct walk {
    pthread_t thread;
    uint64_t position;
};

/* The branches are easy to predict, so that mispredictions do not hide the counters' cost.  */
__attribute__((noinline)) static uint64_t advance(uint64_t position, unsigned step)
{
    if (step % 16 == 0)
        position = position / 3 + step;
    else if (step % 2 == 0)
        position ^= position >> 29;
    return position * 6364136223846793005u + 1;
}

static void *walk_far(void *argument)
{
    struct walk *walk = argument;
    uint64_t position = walk->position;
    for (unsigned step = 0; step < STEPS; step++)
        position = advance(position, step);
    walk->position = position;
    return NULL;
}

int main(void)
{
    struct walk walks[THREADS];
    for (unsigned i = 0; i < THREADS; i++) {
        walks[i].position = i;
        int error = pthread_create(&walks[i].thread, NULL, walk_far, &walks[i]);
        if (error) {
            fprintf(stderr, "cannot start a thread: %s\n", strerror(error));
            return 1;
        }
    }
    for (unsigned i = 0; i < THREADS; i++) {
        pthread_join(walks[i].thread, NULL);
        printf("%ju\n", (uintmax_t)walks[i].position);
    }
    return 0;
}
