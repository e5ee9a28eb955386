/* Works in two threads until it is told to stop, and fails if a system call is ever interrupted. */
#include "busy.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/prctl.h>
#include <unistd.h>

BUSY_FUNCTION(serve)

static void *poll_forever(void *unused)
{
    struct epoll_event event;
    for (int poller = epoll_create1(0); epoll_wait(poller, &event, 1, 1) == 0;)
        for (int i = 0; i < 20000; i++)
            sink++;
    perror("epoll_wait");
    exit(1);
    return unused;
}

int main(void)
{
    /* For systems on which only a parent may trace.  */
    prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
    pthread_t thread;
    pthread_create(&thread, NULL, poll_forever, NULL);
    fclose(fopen("ready", "w"));
    for (int i = 0; i < 3000 && access("stop", F_OK) != 0; i++)
        serve(20);
    return 0;
}
