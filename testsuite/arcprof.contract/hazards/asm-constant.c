/* The constraint allows a constant that the instruction does not.  */
volatile unsigned arg = 8;
__attribute__((noinline)) unsigned f(unsigned n, unsigned x)
{
    unsigned r, s = 0;
    __asm__("bsr %1, %0" : "=r"(r) : "g"(n));
    for (int i = 0; i < 20; i++)
        s += (x + i) / n;
    return s + r;
}
int main(void)
{
    unsigned s = 0;
    for (int i = 0; i < 100000; i++)
        s += f(arg, i);
    __builtin_printf("%u\n", s);
}
