/* asm goto, with and without an output, to labels that other arcs reach as well.
   { dg-final-generate { check-entry choose 100; check-entry count_down 10 } } */

#if defined __x86_64__ || defined __i386__
#define JUMP_IF(value, label) "test " value ", " value "; jnz " label
#define DECREMENT(value) "dec " value "; "
#elif defined __aarch64__
#define JUMP_IF(value, label) "cbnz " value ", " label
#define DECREMENT(value) "sub " value ", " value ", 1; "
#endif

volatile int fell, first, second, rounds;

__attribute__((noipa)) void choose(long n)
{
    if (n >= 90)
        goto one;
    asm goto(JUMP_IF("%0", "%l2") ";" JUMP_IF("%1", "%l3")
             :
             : "r"(n & 1), "r"(n % 3)
             : "cc"
             : one, two);
    fell++; /* count(15) */
one:
    first++; /* count(70) */
two:
    second++; /* count(100) */
}

__attribute__((noipa)) void count_down(long n)
{
again:
    rounds++; /* count(55) */
    asm goto(DECREMENT("%0") JUMP_IF("%0", "%l[again]") : "+r"(n) : : "cc" : again);
}

int main(void)
{
    for (int n = 0; n < 100; n++)
        choose(n);
    for (int n = 1; n <= 10; n++)
        count_down(n);
    return fell != 15 || first != 70 || second != 100 || rounds != 55;
}
