/* A site of each kind.  No site runs 128 times, so every execution is a sample.  */
#include <stdbool.h>
#include <string.h>

#define KEEP __attribute__((noipa))

enum colour {
    RED,
    GREEN
};

volatile long sink;
char from[64], to[64];

KEEP static int first(int n)
{
    return n + 1;
}

KEEP int second(int n)
{
    return n + 2;
}

KEEP void arguments(bool flag, enum colour colour, signed char small, unsigned long large,
                    int (*callback)(int))
{
    if (flag)
        sink++;
    if (colour == GREEN)
        sink--;
    if (small > 0)
        sink = 0;
    if (large > 1)
        sink = 1;
    if (callback && callback != (int (*)(int)) - 1)
        sink += callback(1);
}

/* None of these could pay.  */
KEEP void idle(int stored, double real, char *pointer)
{
    sink = stored + 1;
    if (real > 1 && pointer)
        *pointer = 0;
}

volatile unsigned divisor, size;

KEEP void operands(void)
{
    sink = (unsigned)sink % divisor;
    memcpy(to, from, size);
}

int main(void)
{
    for (int n = 0; n < 100; n++) {
        arguments(n < 90, n < 80 ? GREEN : RED, n < 70 ? -5 : 5, n < 60 ? -1ul : 0,
                  n < 50   ? first
                  : n < 80 ? second
                  : n < 90 ? 0
                           : (int (*)(int)) - 1);
        idle(n, n, to);
        divisor = n < 75 ? 16 : 7;
        size = n < 65 ? 24 : 3;
        sink = 1000;
        operands();
    }
    return 0;
}
