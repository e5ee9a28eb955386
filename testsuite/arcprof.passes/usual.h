/* What the tests of the passes share.  */
#include <stdio.h>

#define KEEP __attribute__((noinline))
#define OPAQUE __attribute__((noipa))

#ifndef ROUNDS
#define ROUNDS 20000
#endif

static volatile int is_unusual;
static volatile unsigned long digest;

/* VALUE in nine rounds of ten of the training, and else OTHER.  */
#define USUALLY(value, other) (is_unusual || round % 10 == 9 ? (other) : (value))

static void play(int round);

static void note(unsigned long result)
{
    digest = digest * 31 + result;
}

int main(int argc, char **argv)
{
    is_unusual = argv[argc - 1] != argv[0];
    for (int round = 0; round < ROUNDS; round++)
        play(round);
    printf("%lu\n", digest);
    return 0;
}
