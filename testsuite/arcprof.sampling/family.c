/* Works for the same time in a thread, a child, a program that a child starts, a library that is
   linked and one that is loaded.  */
#include "busy.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MILLISECONDS = 300
};

#ifdef LIBRARY
BUSY_FUNCTION(LIBRARY)
#else
BUSY_FUNCTION(in_thread)
BUSY_FUNCTION(in_child)
BUSY_FUNCTION(in_program)
void in_linked(long milliseconds);

static void *run_thread(void *unused)
{
    in_thread(MILLISECONDS);
    return unused;
}

int main(int argc, char **argv)
{
    if (argc > 1) {
        in_program(MILLISECONDS);
        return 0;
    }
    if (fork() == 0) {
        in_child(MILLISECONDS);
        execl(argv[0], argv[0], "again", NULL);
        abort();
    }
    int status = 1;
    wait(&status);
    pthread_t thread;
    pthread_create(&thread, NULL, run_thread, NULL);
    pthread_join(thread, NULL);
    in_linked(MILLISECONDS);
    void *library = dlopen("./loaded.so", RTLD_NOW);
    ((void (*)(long))dlsym(library, "in_loaded"))(MILLISECONDS);
    return dlclose(library) || status;
}
#endif
