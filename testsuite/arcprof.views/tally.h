static volatile int seen;

static inline int twice(int x)
{
    seen++; /* line: inlined */
    return 2 * x;
}
