/* Counters do not keep a loop from being vectorised, and stay exact over its prologue and tail.
   { dg-skip-if "-O0|-O1|-Os|-flto|-m32" }
   { dg-options "-ftree-vectorize -fvect-cost-model=dynamic" }
   { dg-generate-options "-fopt-info-vec-optimized=vectorised" }
   { dg-final-generate { scan-file vectorised {vectorised.c:14:.*loop vectorized} } } */

enum {
    SIZE = 1003
};
int a[SIZE], b[SIZE];

__attribute__((noipa)) void add(int *restrict to, const int *restrict from, int size)
{
    for (int i = 0; i < size; i++)
        to[i] += from[i]; /* count(503506) */
}

int main(void)
{
    for (int i = 0; i < SIZE; i++)
        b[i] = i;
    for (int size = 0; size <= SIZE; size++)
        add(a, b, size);
    for (int i = 0; i < SIZE; i++)
        if (a[i] != i * (SIZE - i))
            return 1;
    return 0;
}
