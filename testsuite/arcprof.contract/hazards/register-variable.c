/* A structure's copy must not become a call here.  */
#include <stdio.h>
struct s {
    long v[50];
} from, to;
__attribute__((noipa)) long f(long x)
{
    register long value asm("rdx") = x;
    to = from;
    asm volatile("" : "+r"(value) : : "memory");
    return value;
}
int main(void)
{
    long r;
    for (int i = 0; i < 300000; i++)
        r = f(42);
    printf("%ld\n", r);
    return r != 42;
}
