/* Work that takes a given processor time on any machine.  */
#include <time.h>

static volatile unsigned long sink;

static inline long milliseconds_used(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

#define BUSY_FUNCTION(name)                                                                        \
    __attribute__((noipa)) void name(long milliseconds)                                            \
    {                                                                                              \
        for (long end = milliseconds_used() + milliseconds; milliseconds_used() < end;)            \
            for (unsigned long i = 0; i < 1000000; i++)                                            \
                sink = sink * 3 + i;                                                               \
    }
