/* In a static PIE, this resolver runs before that of memset.  */
struct cpu {
    long bits[100];
};
__attribute__((noipa)) void features(struct cpu *c)
{
    *c = (struct cpu){0};
    c->bits[3] = 1;
}
static int one(void)
{
    return 1;
}
static int two(void)
{
    return 2;
}
static void *choose(void)
{
    static struct cpu c;
    features(&c);
    return c.bits[3] ? one : two;
}
int f(void) __attribute__((ifunc("choose")));
int main(void)
{
    struct cpu c;
    int s = 0;
    for (int i = 0; i < 100000; i++) {
        features(&c);
        s += f();
    }
    __builtin_printf("%d\n", s);
}
