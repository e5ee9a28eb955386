/* A small interpreter, with something for each part of the report.  */
#include <stdlib.h>

int elsewhere(int x);

static volatile int sink;

#define TWICE(step) step step
#define STEP                                                                                       \
    if (sink == x)                                                                                 \
        srand(1);

static __attribute__((noinline)) int kept(int x)
{
    return x + sink;
}

static int small(int x)
{
    return x ^ sink;
}

int middling(int x)
{
    for (int i = 0; i < 3; i++) { /* line: middling */
        STEP TWICE(TWICE(STEP));
    }
    return x;
}

static int usual_handler(long x)
{
    return (int)x + sink;
}

static int rare_handler(long x)
{
    return (int)x - sink;
}

static int (*volatile handlers[])(long) = {usual_handler, rare_handler};

__attribute__((noipa)) int step_over(int x)
{
    return x;
}

__attribute__((noipa)) int step(int x)
{
    return x;
}

__attribute__((noipa)) int unused_long(int x)
{
    sink = x;
    sink = x + 1;
    sink = x + 2;
    return sink;
}

__attribute__((noipa)) int unused_short(int x)
{
    return x;
}

int main(int argc, char **argv)
{
    int trips = atoi(argv[1]), x = argc;
    if (trips < 0)
        return unused_short(x); /* line: refused */
    /* Many cold lines go here.  */
    step(x);
    for (int i = 1; i <= trips; i++) {
        x += kept(i);                    /* line: kept */
        x += small(i);                   /* line: small */
        x += middling(i);                /* line: inlined */
        x += handlers[i % 1000 == 0](i); /* line: pointer */
        if (rand() & 64)                 /* line: coin */
            x += step_over(i) + elsewhere(i);
        step(x); /* line: twin */
        step(i); /* line: twin */
        x &= 255;
    }
    for (int i = 0; i < 100000; i++)
        sink = 0; /* line: fixed */
    return 0;
}
