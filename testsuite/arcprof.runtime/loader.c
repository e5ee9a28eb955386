/* A program that loads and unloads library.c.  */
#include "work.h"

#include <dlfcn.h>

#define LIBRARY "./library.so"

enum {
    RELOADS = 200
};

static void *library;
static void (*library_work)(int);
static pthread_barrier_t turn;

static void load(void)
{
    library = dlopen(LIBRARY, RTLD_NOW);
    REQUIRE(library);
    library_work = (void (*)(int))dlsym(library, "library_work");
}

static void unload(void)
{
    REQUIRE(dlclose(library) == 0 && !dlopen(LIBRARY, RTLD_NOW | RTLD_NOLOAD));
}

static void reloaded(void)
{
    for (int i = 0; i < RELOADS; i++) {
        load();
        library_work(FEW);
        unload();
    }
}

static void *work_at_each_load(void *unused)
{
    for (int i = 0; i < RELOADS; i++) {
        pthread_barrier_wait(&turn);
        library_work(FEW);
        pthread_barrier_wait(&turn);
    }
    /* Its slot is let go only after the last unloading.  */
    pthread_barrier_wait(&turn);
    return unused;
}

static void reloaded_under_thread(void)
{
    pthread_barrier_init(&turn, NULL, 2);
    pthread_t thread = start(work_at_each_load, NULL);
    for (int i = 0; i < RELOADS; i++) {
        load();
        pthread_barrier_wait(&turn);
        pthread_barrier_wait(&turn);
        unload();
    }
    pthread_barrier_wait(&turn);
    join(thread);
}

static void forked_after_unloading(void)
{
    load();
    unload();
    pid_t child = fork();
    if (child == 0) {
        load();
        library_work(FEW);
        exit(0);
    }
    wait_for(child);
}

static void left_loaded(void)
{
    load();
    run_crowd(2, library_work, MANY);
}

/* glibc has static TLS for about 200 of them.  */
static void many_loaded(void)
{
    for (int i = 0; i < 300; i++) {
        char name[32];
        snprintf(name, sizeof name, "./copy%d.so", i);
        library = dlopen(name, RTLD_NOW);
        REQUIRE(library);
        library_work = (void (*)(int))dlsym(library, "library_work");
    }
    run_crowd(2, library_work, MANY);
}

RUN_CASES(CASE(many_loaded), CASE(reloaded), CASE(reloaded_under_thread),
          CASE(forked_after_unloading), CASE(left_loaded))
