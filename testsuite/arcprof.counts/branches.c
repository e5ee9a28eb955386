/* Loops and tests, over two runs that add up.
   { dg-train "" }
   { dg-train "" }
   { dg-final-generate { check-entry classify 2000; check-entry main 2; check-entry unused 0 } } */

volatile int thirds, others, tail;

__attribute__((noipa)) void classify(int n)
{
    if (n % 3 == 0)
        thirds++; /* count(668) */
    else
        others++; /* count(1332) */
    for (int i = 0; i < n % 4; i++)
        tail++; /* count(3000) */
}

void unused(void)
{
    tail = 0; /* count(0) */
}

int main(void)
{
    for (int n = 0; n < 1000; n++)
        classify(n);
    return thirds != 334 || others != 666 || tail != 1500;
}
