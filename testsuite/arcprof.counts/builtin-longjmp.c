/* GCC's own setjmp has a receiver block instead of a call that returns twice.
   { dg-final-generate { check-entry attempt 90; check-entry jump 30 } } */

void *recovery[5];
volatile int tried, recovered, succeeded;

__attribute__((noipa)) void jump(void)
{
    __builtin_longjmp(recovery, 1);
}

__attribute__((noipa)) void attempt(int n)
{
    if (__builtin_setjmp(recovery)) {
        if (n % 2 == 0)
            recovered++; /* count(15) */
        return;
    }
    tried++; /* count(90) */
    if (n % 3 == 0)
        jump(); /* count(30) */
    if (n % 2)
        succeeded++; /* count(30) */
}

int main(void)
{
    for (int n = 0; n < 90; n++)
        attempt(n);
    return tried != 90 || recovered != 15 || succeeded != 30;
}
