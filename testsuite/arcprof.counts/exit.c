/* A callee exits under three open frames.  Code that runs before main and after exit counts too.
   { dg-train "" 7 }
   { dg-final-generate { check-entry step 58; check-entry row 6; check-entry main 1 } }
   { dg-final-generate { check-entry first 1; check-entry at_exit 1; check-entry last 1 } } */
#include <stdlib.h>

volatile int steps, evens, rows, finished, phases;

__attribute__((constructor(101))) static void first(void)
{
    phases++;
}

__attribute__((destructor(101))) static void last(void)
{
    phases++;
}

static void at_exit(void)
{
    phases++;
}

__attribute__((noipa)) void step(int n)
{
    if (n == 57)
        exit(steps == 57 && evens == 29 && rows == 3 && phases == 1 ? 7 : 1);
    steps++; /* count(57) */
}

__attribute__((noipa)) void row(int start)
{
    for (int n = start; n < start + 10; n++) {
        step(n);
        if (n % 2 == 0)
            evens++; /* count(29) */
    }
}

int main(void)
{
    atexit(at_exit);
    for (int n = 0; n < 10; n++) {
        row(10 * n);
        if (n % 2 == 0)
            rows++; /* count(3) */
    }
    finished++; /* count(0) */
}
