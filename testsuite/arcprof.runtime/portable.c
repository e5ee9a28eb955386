/* Threads and processes, by what every C library has.  */
#include "work.h"

static void crowded(void)
{
    run_crowd(4, work, MANY);
}

static void short_lived(void)
{
    for (int i = 0; i < 2000; i++)
        join(start(work_in_thread, (void *)4));
}

static void forked(void)
{
    pid_t child = fork();
    work(MANY);
    if (child)
        wait_for(child);
}

RUN_CASES(CASE(crowded), CASE(short_lived), CASE(forked))
