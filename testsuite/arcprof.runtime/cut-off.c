/* A frame that ends between two counters, in no call: what they say does not add up.  */
#include "work.h"

static volatile int first, second;

OPAQUE static void crash(volatile int *pointer, int usual)
{
    *pointer = 1;
    if (__builtin_expect(usual, 1))
        first++;
    else
        second++;
}

OPAQUE static void crash_in_loop(volatile int *pointer, int usual)
{
    if (__builtin_expect(usual, 1))
        first++;
    *pointer = 1;
}

int main(int argc, char **argv)
{
    work(FEW);
    crash(NULL, 0);
}
