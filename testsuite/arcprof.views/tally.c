/* Its names and text would break a careless page: </script><b id="injected">&amp; "quoted".  */
#include "tally.h"

#include <stdio.h>

static volatile int divisor = 8;

__attribute__((noipa)) int sort_out(int x, int by)
{
    const char *text = "</script><b id=\"injected\">&amp;";
    if (x % 10 == 0)            /* line: test */
        return puts(text + 31); /* line: rare */
    return twice(x / by);       /* line: usual */
}

__attribute__((noipa)) int descend(int depth)
{
    return depth ? descend(depth - 1) ^ descend(depth - 1) : sort_out(1, 8);
}

__attribute__((noipa)) int forgotten(int x)
{
    return x * 3; /* line: never */
}

static int (*volatile chosen)(int, int) = sort_out;

int main(void)
{
    int sum = descend(3);
    spin(divisor); /* line: call */
    for (int i = 0; i < 100000; i++)
        sum += chosen(i, divisor) + twice(sum & 1); /* line: loop */
    return sum == 0;
}
