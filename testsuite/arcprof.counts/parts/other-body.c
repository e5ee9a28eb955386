extern volatile int hits;

__attribute__((noipa)) static void helper(int n)
{
    while (n--)
        hits++;
}

void other_body(void)
{
    for (int n = 0; n < 3; n++)
        helper(n);
}
