static volatile int seen;

static inline void spin(int n) /* line: header */
{
    do
        seen++;
    while (--n);
}

static inline int twice(int x)
{
    seen++; /* line: inlined */
    return 2 * x;
}
