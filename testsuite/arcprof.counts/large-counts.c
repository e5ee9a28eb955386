/* Counts above 2^32.  GCC sums the loop, counter and all, in closed form only after it has been
   instrumented; unoptimised, it would run for many seconds.
   { dg-skip-if "-O0" }
   { dg-train "" }
   { dg-train "" } */

__attribute__((noipa)) unsigned long long multiply(unsigned long long times)
{
    unsigned long long product = 0;
    for (unsigned long long n = 0; n < times; n++)
        product += 3; /* count(10000000002) */
    return product;
}

int main(void)
{
    return multiply(5000000001) != 15000000003;
}
