#include "library.h"

#include <stdio.h>

int bias = 1;
int never_defined(int x);

int leaf(int x)
{
    return x + bias;
}

__attribute__((weak)) int weak(int x)
{
    return x ^ 5;
}

int twice(int x)
{
    x = leaf(leaf(x));
    return x == 1 << 30 ? never_defined(x) : x;
}

static int plain_choice(int x)
{
    return x & 3;
}

static void *choose(void)
{
    return plain_choice;
}

int chosen(int x) __attribute__((ifunc("choose")));

#define SUM                                                                                        \
    long sum = 0;                                                                                  \
    for (int i = 0; i < n; i++)                                                                    \
        sum += twice(i) + across(i) + weak(i) + (i % 64 ? 0 : chosen(i) + versioned(i));           \
    return sum;

long by_version(int n)
{
    SUM
}

__attribute__((noclone)) long by_guards(int n)
{
    SUM
}

long by_pointer(int (*function)(int), int n)
{
    long sum = 0;
    for (int i = 0; i < n; i++)
        sum += (i & 1 ? function : leaf)(i) + (function == leaf);
    return sum;
}

int is_leaf(int (*function)(int))
{
    return function == leaf;
}

void print_sums(int n)
{
    printf("%ld %ld %ld\n", by_version(n), by_guards(n), by_pointer(leaf, n));
}
