/* As stack-slot.c, on a path that never reaches the end of the scope.  */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define N __attribute__((noipa))
N void put(char *p, int c)
{
    *p = c;
}
N void wipe(char *p)
{
    memset(p, 0, 64);
}
N int get(char *p)
{
    return *p;
}
N int step(int i)
{
    return i;
}
N int f(long k, int n, int stop)
{
    int i = 0;
    do {
        char a[64], *p = a + k;
        if (i & step(stop)) {
            char b[64];
            put(p, 42);
            wipe(b);
            printf("%d\n", get(p));
            exit(0);
        }
        put(p, 1);
        step(i);
        step(i);
        step(i);
        step(i);
        step(i);
        step(i);
        step(i);
        step(i);
        step(stop);
    } while (++i < n);
    return 0;
}
int main(int argc, char **argv)
{
    if (argc > 1)
        return f(3, 5, 1);
    for (int i = 0; i < 300000; i++)
        f(i & 31, 2 + i % 3, 0);
}
