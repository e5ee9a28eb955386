/* Each call of step keeps its promise, but the next one reads what it wrote.  A copy of the loop's
   start after its end would let the scheduler move that load above the store.  */
#include "usual.h"

static inline __attribute__((always_inline)) int
step(unsigned *restrict to, unsigned *restrict from, long *left, unsigned *value, unsigned *state)
{
    *value = *from;
    if (*value & 65536) {
        *to = *state = *state * *state * 2654435761U + 12345;
        return 1;
    }
    if (--*left < 0)
        return 0;
    *to = *state = *state * 1664525U + 1013904223U + *value;
    __asm__ volatile("");
    return 1;
}

__attribute__((noipa)) static unsigned back_and_forth(unsigned *cells, long left, unsigned long one)
{
    unsigned value, state = 3;
    for (unsigned long i = 0, k = 1; step(cells + i, cells + k, &left, &value, &state); k ^= one)
        i ^= one;
    return state;
}

static void play(int round)
{
    unsigned cells[] = {1, 2};
    if (round == 0)
        note(back_and_forth(cells, 100000, 1));
}
