/* mix ROUNDS [MILLISECONDS]: a skewed workload, repeated until it has taken that long.  */
#include "busy.h"

#include <stdio.h>
#include <stdlib.h>

static inline unsigned scramble(unsigned x)
{
    return (x ^ x >> 13) * 0x5bd1e995; /* line: scramble */
}

static inline unsigned churn(unsigned x)
{
    return scramble(x + 7) + 1; /* line: churn */
}

__attribute__((noipa)) unsigned heavy(unsigned x)
{
    for (int i = 0; i < 300; i++) {
        x = churn(x); /* line: heavy */
        if (i % 10 == 0)
            sink = x * x + (x >> 3); /* line: seldom */
    }
    return x;
}

__attribute__((noipa)) unsigned light(unsigned x)
{
    for (int i = 0; i < 100; i++)
        x = churn(x);
    return x;
}

__attribute__((noipa)) unsigned other(unsigned x)
{
    return x * 5 + 3;
}

/* Too quick to be sampled.  */
__attribute__((noipa)) unsigned once(unsigned x)
{
    return x / 10;
}

static unsigned (*volatile callback)(unsigned) = light;

int main(int argc, char **argv)
{
    unsigned x = once(argc);
    long rounds = strtol(argv[1], NULL, 10), least = argc > 2 ? strtol(argv[2], NULL, 10) : 0;
    do
        for (long i = 0; i < rounds; i++)
            x = callback(heavy(x));
    while (milliseconds_used() < least);
#ifdef EDITED
    x = heavy(other(x));
#endif
    printf("%u\n", least ? 0 : x);
    return 0;
}
