/* After peeling, only an address shows that "a" is live beside "b".  */
#include <stdio.h>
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
    int flag = 0, i = 0;
    do {
        char a[64], *p = a + k;
        put(p, 42);
        step(i);
        step(i);
        step(i);
        step(i);
        step(i);
        step(i);
        step(i);
        step(i);
        if (flag) {
            char b[64];
            wipe(b);
            return get(p);
        }
        flag = step(stop);
    } while (++i < n);
    return 0;
}
int main(int argc, char **argv)
{
    if (argc > 1)
        return printf("%d\n", f(3, 5, 1)), 0;
    for (int i = 0; i < 300000; i++)
        f(i & 31, 2 + i % 3, 0);
}
