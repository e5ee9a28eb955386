/* The argument names what happens between calls with the value 1 and calls with the value 2.  */
#include <arcprof.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

_Thread_local volatile int sink;

__attribute__((noipa)) void visit(int value)
{
    if (value > 1)
        sink++;
}

__attribute__((noipa)) void *work(void *value)
{
    for (int n = 0; n < 1000000; n++)
        visit((int)(long)value);
    return NULL;
}

int main(int argc, char **argv)
{
    const char *event = argv[argc - 1];
    if (strcmp(event, "threads") == 0) {
        pthread_t threads[8];
        for (long i = 0; i < 8; i++)
            pthread_create(&threads[i], NULL, work, (void *)(1 + (long)(i < 6)));
        for (int i = 0; i < 8; i++)
            pthread_join(threads[i], NULL);
        return 0;
    }
    if (strcmp(event, "earlier") == 0)
        return work((void *)3) != NULL;
    if (strcmp(event, "pause") == 0)
        arcprof_pause();
    if (strcmp(event, "fork") != 0 || fork() == 0) {
        work((void *)1);
        if (strcmp(event, "fork") == 0)
            _exit(0);
    }
    wait(NULL);
    arcprof_resume();
    if (strcmp(event, "reset") == 0)
        arcprof_reset();
    work((void *)2);
    if (strcmp(event, "kill") == 0)
        raise(SIGKILL);
    return 0;
}
