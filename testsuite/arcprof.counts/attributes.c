/* Attributes that forbid counting, or that change how one function is compiled.
   { dg-final-generate { check-entry uncounted {}; check-entry bare {}; check-entry counted 100 } }
   { dg-final-generate { check-entry unoptimised 100; check-entry optimised 100 } }
   { dg-final-generate { check-entry replaceable 100; check-entry rare 100 } } */

volatile int odd;

__attribute__((noipa)) void counted(int n)
{
    if (n % 2)
        odd++; /* count(50) */
}

__attribute__((noipa, no_profile_instrument_function)) void uncounted(int n)
{
    counted(n);
}

#ifdef __x86_64__
__attribute__((naked)) int bare(int n)
{
    asm("lea 1(%rdi), %eax; ret");
}
#else
#define bare(n) ((n) + 1)
#endif

__attribute__((noipa, optimize("O0"))) void unoptimised(int n)
{
    if (n % 4 == 0)
        odd++; /* count(25) */
}

__attribute__((noipa, optimize("O3"))) void optimised(int n)
{
    if (n % 5 == 0)
        odd++; /* count(20) */
}

__attribute__((weak)) void replaceable(int n)
{
    if (n % 10 == 0)
        odd++; /* count(10) */
}

__attribute__((noipa, cold, section("elsewhere"))) void rare(int n)
{
    if (n == 7)
        odd++; /* count(1) */
}

int main(void)
{
    for (int n = 0; n < 100; n = bare(n)) {
        uncounted(n);
        unoptimised(n);
        optimised(n);
        replaceable(n);
        rare(n);
    }
    return odd != 106;
}
