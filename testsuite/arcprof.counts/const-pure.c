/* Once a const or pure function counts, GCC must not keep its counters, or its caller's, in
   registers across a call.  The arguments differ, so the source lets no call be merged.
   { dg-final-generate { check-entry declared_const 1000; check-entry declared_pure 1000 } }
   { dg-final-generate { check-entry found_const 1000; check-entry found_pure 1000 } }
   { dg-final-generate { check-entry fibonacci 1973; check-entry aliased 1000 } } */

int table[4] = {1, 2, 3, 4};
volatile int limit = 1000, depth = 15;

__attribute__((const, noinline)) int declared_const(int n)
{
    return n * 3;
}

__attribute__((pure, noinline)) int declared_pure(int n)
{
    return table[n % 4];
}

__attribute__((noinline)) static int found_const(int n)
{
    return n / 2;
}

__attribute__((noinline)) static int found_pure(int n)
{
    return table[n % 2];
}

__attribute__((const, noinline)) int aliased(int n)
{
    return n + 1;
}

int alias(int) __attribute__((const, alias("aliased")));

__attribute__((const, noinline)) static int fibonacci(int n)
{
    return n < 2 ? n : fibonacci(n - 1) ^ (fibonacci(n - 2) << 1);
}

int main(void)
{
    int total = 0;
    for (int n = 0, end = limit; n < end; n++)
        total += declared_const(n) + declared_pure(n) + found_const(n) + found_pure(n) + alias(n);
    depth = fibonacci(depth);
    return total != 1498500 + 2500 + 249500 + 1500 + 500500;
}
