/* Compiled several times, with NAME the entry point and STEP a constant that a test depends on.  */
extern volatile int hits;

__attribute__((noipa)) static void filter(int n)
{
    if (n % STEP == 0)
        hits++;
}

void NAME(int times)
{
    for (int n = 0; n < times; n++)
        filter(n);
}
