extern volatile int hits;

__attribute__((noipa)) static void helper(int n)
{
    if (n % 2)
        hits++;
}

void same_body(void)
{
    for (int n = 0; n < 20; n++)
        helper(n);
}
