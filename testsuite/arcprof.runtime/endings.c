/* Every way to end, from the middle of a loop, while another thread is parked.  */
#include "work.h"

#include <semaphore.h>
#include <signal.h>

static sem_t worked;
static volatile int thirds;
static volatile int *volatile nowhere;

static void *work_and_park(void *unused)
{
    work(FEW);
    sem_post(&worked);
    for (;;)
        pause();
}

/* The compiler sees all of this, and might think that the caller's counters can wait.  */
__attribute__((noinline)) static void end_at(int i, int how)
{
    if (i < FEW - 1)
        return;
    if (how == 'e')
        exit(3);
    if (how == '_')
        _exit(3);
    if (how == 'q')
        quick_exit(3);
    if (how == 'a')
        abort();
    if (how == 's')
        *nowhere = 1;
    kill(getpid(), how == 't' ? SIGTERM : SIGKILL);
}

OPAQUE static void loop(int how)
{
    for (int i = 0; i < 2 * FEW; i++) {
        if (i % 3 == 0)
            thirds++; /* count(334) */
        end_at(i, how);
    }
}

int main(int argc, char **argv)
{
    for (int number = 1; number < NSIG; number++) {
        struct sigaction action;
        REQUIRE(sigaction(number, NULL, &action) != 0 || action.sa_handler == SIG_DFL ||
                action.sa_handler == SIG_IGN);
    }
    sem_init(&worked, 0, 0);
    start(work_and_park, NULL);
    sem_wait(&worked);
    work(FEW);
    loop(argv[1][0]);
}
