/* A conversion to an enum must stay behind its test.  */
#include <stdio.h>
enum E {
    A,
    B,
    C,
    D,
    F,
    G,
    H,
    I
};
#define N __attribute__((noipa))
N int g(int x)
{
    return x;
}
N unsigned f(int x, bool is_known, E e)
{
    if (is_known)
        e = E(x);
    if (g(e) == A && unsigned(x) > 6)
        return g(x);
    return 1;
}
int main(int argc, char **argv)
{
    if (argc > 1)
        return printf("%u\n", f(100, false, A)), 0;
    for (int i = 0; i < 300000; i++)
        f(i % 8, i * 2654435761u >> 31, A);
}
