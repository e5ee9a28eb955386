/* With no header, as collecting garbage after every pass is slow.  */
static volatile unsigned divisor = 7, sum;

static unsigned third(unsigned n)
{
    return n / 3;
}

static unsigned (*volatile step)(unsigned) = third;

__attribute__((noinline)) static unsigned reduce(unsigned n, unsigned modulus)
{
    return n % modulus + n / modulus;
}

int main(void)
{
    for (unsigned i = 0; i < 5000; i++)
        sum += reduce(step(i), divisor) + (i % 9 ? i % divisor : sum);
    __builtin_printf("%u\n", sum);
    return 0;
}
