/* A loop counts in registers only if it has no call.
   { dg-skip-if "-O0|-flto" }
   { dg-generate-options "-fdump-tree-all" }
   { dg-final-generate { check-equal "loops that count in registers" [must {grep -c ': [1-9] counters in registers' *.arcprof_loops}] 1 } } */

volatile int odd;

__attribute__((noipa)) void touch(void)
{
}

__attribute__((noipa)) void without_call(int n)
{
    for (int i = 0; i < n; i++)
        if (i % 3 == 1)
            odd++; /* count(333) */
}

__attribute__((noipa)) void with_call(int n)
{
    for (int i = 0; i < n; i++)
        touch(); /* count(500) */
}

int main(void)
{
    without_call(1000);
    with_call(500);
    return 0;
}
