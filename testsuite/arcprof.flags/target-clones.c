#include <stdio.h>

static int values[256];
static volatile int usual = 3;

__attribute__((target_clones("avx2", "default"))) int scale(int divisor)
{
    int sum = 0;
    for (int i = 0; i < 256; i++)
        sum += (values[i] += i) / divisor;
    return sum;
}

static int (*volatile through)(int) = scale;

int main(void)
{
    long sum = 0;
    for (int i = 0; i < 1000; i++)
        sum += scale(usual) - through(usual + i % 2);
    printf("%ld\n", sum);
    return 0;
}
