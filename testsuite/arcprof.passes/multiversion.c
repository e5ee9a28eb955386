/* Which functions get a version for x86-64-v3.  processors.exp runs it on old processors.  */
#include "usual.h"

#include <string.h>

enum {
    LENGTH = 1000
};

static float reals[LENGTH + 9], others[LENGTH + 9];
static int words[LENGTH + 9], picks[LENGTH + 9];

/* A contraction would round this otherwise.  */
KEEP void blend(float *to, const float *from, float weight, int n)
{
    for (int i = 0; i < n; i++)
        to[i] = to[i] * weight + from[i] * (1 - weight) + 0.37f;
}

/* The last of its arguments are on the stack.  */
KEEP int weigh(const int *from, int n, int a, int b, int c, int d, int e, int f)
{
    unsigned sum = 0;
    for (int i = 0; i < n; i++)
        sum += (unsigned)from[i] * (a + b + c + d + e) >> f;
    return sum;
}

/* Its clone for the usual stride has the hot loop.  */
KEEP void scale(float *to, int stride, int n)
{
    for (int i = 0; i < n; i++)
        to[i * stride] = to[i * stride] * 0.75f + 1;
}

KEEP int count_bits(const int *from, int n)
{
    int bits = 0;
    for (int i = 0; i < n && from[i] != -1; i++)
        bits += __builtin_popcount(from[i]);
    return bits;
}

/* Each trip waits for the last.  */
KEEP unsigned mix(const int *from, int n)
{
    unsigned hash = 0;
    for (int i = 0; i < n; i++)
        hash = (hash ^ hash >> 7) * 31 + from[i];
    return hash;
}

KEEP void nudge(int *to, int n)
{
    for (int i = 0; i < n; i++)
        to[i] += 3;
}

KEEP void look_up(int *restrict to, const int *restrict table, int n)
{
    for (int i = 0; i < n; i++)
        to[i] = (table[to[i] & 511] + i) * 77 ^ (i * i >> 3);
}

__attribute__((optimize("fast-math"))) KEEP float add_up(const float *from, int n)
{
    float sum = 0;
    for (int i = 0; i < n; i++)
        sum += from[i];
    return sum;
}

static void play(int round)
{
    int n = USUALLY(LENGTH, round % 70), start = round % 9;
    words[round % LENGTH] = round * 2654435761U >> 2;
    others[round % LENGTH] = round / 7.0f;
    /* Unusually, the two overlap.  */
    blend(reals + start, USUALLY(others, reals + round % 5), 0.3f, n);
    scale(reals, USUALLY(1, 2), n);
    unsigned bits;
    memcpy(&bits, &reals[round % 70], sizeof bits);
    note(bits + weigh(words + start, n, 1, 2, 3, 4, round, round % 7) + count_bits(words, n / 4) +
         mix(words, n));
    for (int i = 0; i < 100; i++)
        nudge(words + i, 3);
    look_up(picks, words, n);
    note(picks[round % 70] + (add_up(others, n) < 0));
}
