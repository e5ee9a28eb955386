/* A test for a range of cases must not subtract in the enum's type.  */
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
N int f(E e)
{
    switch (e) {
    case A:
        return g(10) + 1;
    case B:
        return g(11) * 3;
    case C:
        return g(12) - 7;
    case D:
        return g(13) ^ 5;
    case F:
    case G:
    case H:
        return g(14) + 9;
    case I:
        return g(15) | 64;
    }
    return -1;
}
int main(int argc, char **argv)
{
    if (argc > 1) {
        for (int i = 0; i < 8; i++)
            printf("%d ", f(E(i)));
        return puts(""), 0;
    }
    for (int i = 0; i < 300000; i++)
        f(E(i % 16 ? 4 + i % 3 : i / 16 % 8));
}
