/* The work whose counts the scenarios check, and the choice of a case by the first argument.  */
#ifndef WORK_H
#define WORK_H

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define LENGTH(array) (sizeof(array) / sizeof *(array))
#define OPAQUE __attribute__((noipa, unused))
#define UNCOUNTED __attribute__((no_profile_instrument_function))
#define REQUIRE(holds)                                                                             \
    ((holds) ? (void)0 : (fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #holds), _exit(99)))

enum {
    FEW = 1000,
    /* Enough for threads that shared counters to lose some.  */
    MANY = 2000000
};

OPAQUE static void step(int i)
{
    if (i % 4 == 0)
        __asm__ volatile("");
}

/* STEPS is a multiple of 4.  */
OPAQUE static void work(int steps)
{
    for (int i = 0; i < steps; i++)
        step(i);
}

OPAQUE static void *work_in_thread(void *steps)
{
    work((int)(long)steps);
    return NULL;
}

static inline pthread_t start(void *(*routine)(void *), void *argument)
{
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, routine, argument) == 0);
    return thread;
}

static inline void join(pthread_t thread)
{
    REQUIRE(pthread_join(thread, NULL) == 0);
}

struct crowd {
    pthread_barrier_t all_alive;
    void (*job)(int);
    int steps;
};

OPAQUE static void *be_in_crowd(void *argument)
{
    struct crowd *crowd = (struct crowd *)argument;
    crowd->job(0);
    pthread_barrier_wait(&crowd->all_alive);
    crowd->job(crowd->steps);
    return NULL;
}

/* N new threads, which all hold their slots at one time, each call JOB with STEPS.  */
static inline void run_crowd(int n, void (*job)(int), int steps)
{
    struct crowd crowd;
    pthread_t threads[n];
    crowd.job = job;
    crowd.steps = steps;
    pthread_barrier_init(&crowd.all_alive, NULL, n);
    for (int i = 0; i < n; i++)
        threads[i] = start(be_in_crowd, &crowd);
    for (int i = 0; i < n; i++)
        join(threads[i]);
}

static inline void wait_for(pid_t child)
{
    int status;
    REQUIRE(child > 0 && waitpid(child, &status, 0) == child && status == 0);
}

struct test_case {
    const char *name;
    void (*run)(void);
};

#define RUN_CASES(...)                                                                             \
    int main(int argc, char **argv)                                                                \
    {                                                                                              \
        static const struct test_case cases[] = {__VA_ARGS__};                                     \
        size_t i = 0;                                                                              \
        REQUIRE(argc == 2);                                                                        \
        while (strcmp(cases[i].name, argv[1]) != 0)                                                \
            REQUIRE(++i < LENGTH(cases));                                                          \
        cases[i].run();                                                                            \
    }
/* clang-format off */
#define CASE(name) {#name, name}
/* clang-format on */

#endif
