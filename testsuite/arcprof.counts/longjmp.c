/* longjmp abandons frames in mid-block, and setjmp returns more often than it is called.
   { dg-final-generate { check-entry attempt 300; check-entry middle 300; check-entry retry 1 } } */
#include <setjmp.h>

jmp_buf recovery;
volatile int jumps, before, after, tried, recovered, succeeded, retries;

__attribute__((noipa)) void fail_if(int condition)
{
    if (condition) {
        jumps++; /* count(109) */
        longjmp(recovery, 1);
    }
}

/* Nothing in it tells GCC that a call may not come back.  */
__attribute__((noipa)) void middle(int n)
{
    if (n % 2)
        before++; /* count(150) */
    fail_if(n % 3 == 0);
    if (n % 2)
        after++; /* count(100) */
}

__attribute__((noipa)) void attempt(int n)
{
    if (setjmp(recovery)) {
        recovered++; /* count(100) */
        return;
    }
    tried++; /* count(300) */
    middle(n);
    if (n % 5 == 0)
        succeeded++; /* count(40) */
}

/* A loop that is not in the graph.  */
__attribute__((noipa)) void retry(void)
{
    setjmp(recovery);
    if (retries++ % 2)
        before++; /* count(5) */
    fail_if(retries < 10);
}

int main(void)
{
    for (int n = 0; n < 300; n++)
        attempt(n);
    retry();
    return jumps != 109 || after != 100 || recovered != 100 || succeeded != 40;
}
