/* Each of four processes makes a known number of one system call, moving among the processors,
   while a timer interrupts them.  */
#define _GNU_SOURCE
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

static void ignore(int number)
{
}

int main(int argc, char **argv)
{
    signal(SIGALRM, ignore);
    for (int child = 0; child < 4; child++)
        if (fork() == 0) {
            setitimer(ITIMER_REAL, &(struct itimerval){{0, 3000}, {0, 3000}}, NULL);
            for (int i = 0; i < atoi(argv[1]); i++) {
                cpu_set_t one = {0};
                CPU_SET((child + i / 10000) % 4, &one);
                if (i % 10000 == 0 && sched_setaffinity(0, sizeof one, &one) != 0)
                    return 1;
                /* A quarter of them fail.  */
                getsid(i % 4 ? 0 : 999999);
            }
            return 0;
        }
    for (int status; wait(&status) > 0;)
        if (status)
            return 1;
}
