/* A short form's load of a smaller variable must stay behind its test.  */
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#define IN __attribute__((section("keys"), no_reorder, used))
IN __attribute__((aligned(4096))) char pad[4094] = {1};
IN char small[2] = "ab";
IN __attribute__((aligned(4096))) char beyond[4096] = {1};
char large[32] = "abcdefghijklmnop", rows[50][32];
size_t longer[50], shorter[50];
static inline int count(const char *key, const size_t *sizes, int m)
{
    int found = 0;
    for (int i = 0; i < m; i++)
        if (memcmp(rows[i], key, sizes[i]) == 0)
            found++;
    return found;
}
__attribute__((noipa)) int in_large(int m)
{
    return count(large, longer, m);
}
__attribute__((noipa)) int in_small(int m)
{
    return count(small, shorter, m);
}
int main(int argc, char **argv)
{
    /* Stands for the end of the data segment.  */
    mprotect(beyond, 4096, PROT_NONE);
    int s = 0;
    for (int i = 0; i < 50; i++)
        longer[i] = 8 + i % 9, shorter[i] = 1 + i % 2;
    for (int i = 0; i < 30000; i++)
        s += in_large(50) + (i % 4 ? 0 : in_small(50));
    printf("%d\n", s);
}
