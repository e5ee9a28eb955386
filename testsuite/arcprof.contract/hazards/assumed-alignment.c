/* The attribute overstates, which is harmless under SSE2.  */
static float pool[1100] __attribute__((aligned(32)));
volatile int off = 4;
__attribute__((noipa, assume_aligned(32))) float *buffer(void)
{
    return pool + off;
}
__attribute__((noinline)) void scale(float c)
{
    float *p = buffer();
    for (int i = 0; i < 1024; i++)
        p[i] = p[i] * c + 1;
}
int main(void)
{
    for (int i = 0; i < 5000; i++)
        scale(.5f);
    __builtin_printf("%g\n", pool[9]);
}
