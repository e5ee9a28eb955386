/* Threads of every origin and every fate, signal handlers and fibres.  */
#include "work.h"

#include <errno.h>
#include <limits.h>
#include <semaphore.h>
#include <signal.h>
#include <threads.h>
#include <time.h>
#include <ucontext.h>

static sem_t done;

static void await(int times)
{
    while (times)
        times -= sem_wait(&done) == 0;
}

static void posix(void)
{
    run_crowd(4, work, MANY);
}

static int work_in_c11_thread(void *unused)
{
    work(MANY);
    return 0;
}

static void c11(void)
{
    thrd_t threads[3];
    for (size_t i = 0; i < LENGTH(threads); i++)
        REQUIRE(thrd_create(&threads[i], work_in_c11_thread, NULL) == thrd_success);
    work(MANY);
    for (size_t i = 0; i < LENGTH(threads); i++)
        thrd_join(threads[i], NULL);
}

static void short_lived(void)
{
    for (int i = 0; i < 10000 / 8; i++) {
        pthread_t threads[8];
        for (size_t k = 0; k < LENGTH(threads); k++)
            threads[k] = start(work_in_thread, (void *)4);
        for (size_t k = 0; k < LENGTH(threads); k++)
            join(threads[k]);
    }
}

static void *work_and_park(void *unused)
{
    work(FEW);
    sem_post(&done);
    for (;;)
        pause();
}

static void *work_and_spin(void *unused)
{
    work(FEW);
    sem_post(&done);
    for (volatile unsigned turns = 0;; turns++)
        continue;
}

static void left_at_exit(void)
{
    sem_init(&done, 0, 0);
    start(work_and_park, NULL);
    start(work_and_spin, NULL);
    await(2);
}

static void work_in_destructor(void *unused)
{
    work(FEW);
}

static void *set_key_and_park(void *key)
{
    pthread_setspecific(*(pthread_key_t *)key, key);
    return work_and_park(NULL);
}

static void cancelled(void)
{
    pthread_key_t key;
    pthread_key_create(&key, work_in_destructor);
    sem_init(&done, 0, 0);
    pthread_t thread = start(set_key_and_park, &key);
    pthread_cancel(thread);
    join(thread);
}

static void *outlive(void *thread)
{
    join((pthread_t)thread);
    run_crowd(2, work, MANY);
    return NULL;
}

static void main_ends_first(void)
{
    work(FEW);
    start(outlive, (void *)pthread_self());
    pthread_exit(NULL);
}

static void work_on_expiry(union sigval unused)
{
    work(MANY);
    sem_post(&done);
}

/* libc makes this thread without passing through the symbol pthread_create.  */
static void timer_thread(void)
{
    struct sigevent event = {.sigev_notify = SIGEV_THREAD, .sigev_notify_function = work_on_expiry};
    timer_t timer;
    sem_init(&done, 0, 0);
    REQUIRE(timer_create(CLOCK_MONOTONIC, &event, &timer) == 0);
    timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = 1}, NULL);
    work(MANY);
    await(1);
}

static void smallest_stack(void)
{
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, PTHREAD_STACK_MIN);
    REQUIRE(pthread_create(&thread, &attributes, work_in_thread, (void *)FEW) == 0);
    join(thread);
}

OPAQUE double weigh(long a, long b, long c, long d, long e, long f, double u, double v, double w,
                    double x, double y, double z)
{
    volatile long in_red_zone = a;
    return in_red_zone + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + u + 2 * v + 3 * w + 4 * x + 5 * y +
           6 * z;
}

UNCOUNTED OPAQUE void *enter_with_arguments(void *unused)
{
    sigset_t blocked;
    errno = EDOM;
    REQUIRE(weigh(1, 2, 3, 4, 5, 6, 0.5, 1, 1.5, 2, 2.5, 3) == 136.5);
    REQUIRE(errno == EDOM);
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    REQUIRE(sigismember(&blocked, SIGUSR2) && !sigismember(&blocked, SIGUSR1));
    return NULL;
}

/* A thread takes its slot between a caller and a callee, which must not notice.  */
static void unnoticed(void)
{
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGUSR2);
    pthread_sigmask(SIG_SETMASK, &blocked, NULL);
    join(start(enter_with_arguments, NULL));
    work(FEW);
}

static void work_in_handler(int number)
{
    work(4);
    sem_post(&done);
}

UNCOUNTED static void *idle(void *unused)
{
    for (;;)
        pause();
}

static volatile sig_atomic_t stop;
static volatile unsigned long n_turns;

OPAQUE static void turn(void)
{
    n_turns++;
}

static void *stay_busy(void *unused)
{
    static char stack[1 << 16];
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    while (!stop)
        turn();
    return NULL;
}

/* One thread is interrupted anywhere; in the other, the handler is the first code that counts.  */
static void signals(void)
{
    struct sigaction action = {.sa_handler = work_in_handler, .sa_flags = SA_ONSTACK};
    sigaction(SIGUSR1, &action, NULL);
    sem_init(&done, 0, 0);
    pthread_t busy = start(stay_busy, NULL), idler = start(idle, NULL);
    for (int i = 0; i < 50; i++) {
        pthread_kill(busy, SIGUSR1);
        pthread_kill(idler, SIGUSR1);
        raise(SIGUSR1);
        await(3);
    }
    stop = 1;
    join(busy);
    printf("%lu\n", n_turns);
}

static struct {
    ucontext_t own, caller;
    char stack[1 << 16];
} fibres[2];

static void run_fibre(int n)
{
    for (;;) {
        work(MANY / 10);
        swapcontext(&fibres[n].own, &fibres[n].caller);
    }
}

static void *resume_fibre(void *n)
{
    swapcontext(&fibres[(long)n].caller, &fibres[(long)n].own);
    return NULL;
}

/* The two fibres run at once and change threads at every turn.  Neither ever returns.  */
static void moving_fibres(void)
{
    for (int n = 0; n < 2; n++) {
        getcontext(&fibres[n].own);
        fibres[n].own.uc_stack.ss_sp = fibres[n].stack;
        fibres[n].own.uc_stack.ss_size = sizeof fibres[n].stack;
        makecontext(&fibres[n].own, (void (*)(void))run_fibre, 1, n);
    }
    for (long i = 0; i < 10; i++) {
        pthread_t thread = start(resume_fibre, (void *)(i % 2));
        resume_fibre((void *)(1 - i % 2));
        join(thread);
    }
}

RUN_CASES(CASE(posix), CASE(c11), CASE(short_lived), CASE(left_at_exit), CASE(cancelled),
          CASE(main_ends_first), CASE(timer_thread), CASE(smallest_stack), CASE(unnoticed),
          CASE(signals), CASE(moving_fibres))
