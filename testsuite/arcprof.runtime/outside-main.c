/* FEW steps in each of eight places.  */
#include "work.h"

static void before_libraries(void)
{
    work(FEW);
}
__attribute__((section(".preinit_array"), used)) static void (*preinit)(void) = before_libraries;

__attribute__((constructor(101))) static void first_constructor(void)
{
    work(FEW);
}

static void exit_handler(void)
{
    work(FEW);
}

__attribute__((constructor)) static void constructor(void)
{
    work(FEW);
    atexit(exit_handler);
}

__attribute__((destructor)) static void destructor(void)
{
    work(FEW);
}

__attribute__((destructor(101))) static void last_destructor(void)
{
    work(FEW);
}

static void key_destructor(void *steps)
{
    work_in_thread(steps);
}

static void *set_key(void *steps)
{
    pthread_key_t key;
    REQUIRE(pthread_key_create(&key, key_destructor) == 0 && pthread_setspecific(key, steps) == 0);
    return NULL;
}

int main(void)
{
    work(FEW);
    join(start(set_key, (void *)FEW));
}
