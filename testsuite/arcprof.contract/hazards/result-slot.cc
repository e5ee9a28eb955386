/* C++14's new does not align the result as its type asks.  */
#include <new>
#include <stdlib.h>
struct alignas(32) block {
    float v[256];
};
float in[256];
__attribute__((noinline)) block scaled(float c)
{
    block r;
    for (int i = 0; i < 256; i++)
        r.v[i] = in[i] * c + 1;
    return r;
}
int main()
{
    float s = 0;
    for (int i = 0; i < 20000; i++) {
        block *p = new block(scaled(i));
        s += p->v[i & 255];
        if (i % 100)
            delete p;
    }
    __builtin_printf("%g\n", s);
}
