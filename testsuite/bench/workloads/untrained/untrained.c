/* Code that training misses.  "untrained KERNEL" runs one kernel twice over: in a function that
   training never called, and in an arm that it never took of a function that it did call.
   "untrained train" runs none of them.  */

#include <stdio.h>
#include <string.h>

enum {
    LENGTH = 4096,
    ROUNDS = 6000
};

static unsigned a[LENGTH], b[LENGTH];

static unsigned rotate(unsigned value, unsigned bits)
{
    return value << bits | value >> (32 - bits);
}

static unsigned clamp(unsigned value, unsigned least, unsigned most)
{
    return value < least ? least : value > most ? most : value;
}

/* Too large for early inlining, and small enough for the main inliner at -O2.  */
static unsigned scramble(unsigned sum, unsigned value)
{
    return rotate(sum, 5) + (clamp(value, 100, 4000) ^ rotate(value, 9)) * 3 + (sum >> 7);
}

#define VECTORS                                                                                    \
    for (int round = 0; round < 10; round++)                                                       \
        for (int i = 0; i < LENGTH; i++)                                                           \
            a[i] += b[i] ^ sum;                                                                    \
    sum += a[sum % LENGTH];

#define DIVISIONS                                                                                  \
    for (int i = 0; i < LENGTH; i++)                                                               \
        sum += b[i] / 10 + (b[i] + sum) % 7;

#define CALLS                                                                                      \
    for (int i = 0; i < LENGTH; i++)                                                               \
        sum = scramble(sum, b[i]) + scramble(i, a[i]);

/* NOLINTBEGIN(bugprone-macro-parentheses): KERNEL is statements.  */
#define DEFINE(name, KERNEL)                                                                       \
    __attribute__((noipa)) static unsigned name##_never_called(unsigned sum)                       \
    {                                                                                              \
        KERNEL                                                                                     \
        return sum;                                                                                \
    }                                                                                              \
    __attribute__((noipa)) static unsigned name(unsigned sum, int chosen)                          \
    {                                                                                              \
        if (chosen) {                                                                              \
            KERNEL                                                                                 \
            sum = name##_never_called(sum);                                                        \
        }                                                                                          \
        return sum * 33 + 1;                                                                       \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

DEFINE(vectors, VECTORS)
DEFINE(divisions, DIVISIONS)
DEFINE(calls, CALLS)

int main(int argc, char **argv)
{
    const char *kernel = argc > 1 ? argv[1] : "";
    for (unsigned i = 0; i < LENGTH; i++)
        b[i] = i * 2654435761U >> 12;
    unsigned sum = 1;
    for (int round = 0; round < ROUNDS; round++) {
        sum = vectors(sum, strcmp(kernel, "vectors") == 0);
        sum = divisions(sum, strcmp(kernel, "divisions") == 0);
        sum = calls(sum, strcmp(kernel, "calls") == 0);
    }
    printf("%u\n", sum);
    return 0;
}
