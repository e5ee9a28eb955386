/* A wrapper of memset must not come to call itself.  */
#include <stdio.h>
#include <string.h>
void *__real_memset(void *, int, size_t);
struct {
    long v[50];
} last;
void *__wrap_memset(void *p, int c, size_t n)
{
    last = (__typeof__(last)){0};
    last.v[0] = n;
    return __real_memset(p, c, n);
}
char b[5000];
volatile size_t size = 1000;
int main(void)
{
    for (int i = 0; i < 300000; i++)
        memset(b, 1, size);
    printf("%ld\n", last.v[0]);
}
