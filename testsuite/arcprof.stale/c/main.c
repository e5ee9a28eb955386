/* Every function but set_up and unused is hot.  The early inliner takes those declared inline.  */
#include "items.h"

static struct item items[N_ITEMS];
static const int stride = 3;

static __attribute__((noinline)) void set_up(void)
{
    for (int k = 0; k < N_ITEMS; k++)
        items[k] = (struct item){k, k * 7 % 100};
}

static inline int is_odd(int n)
{
    return n & 1;
}

static inline int step(int n)
{
    if (is_odd(n))
        return 3 * n + 1;
    return n / 2;
}

static __attribute__((noinline)) int walk(int from)
{
    int steps = 0, most = 4;
    while (from != 1 && steps < most) {
        from = step(from);
        steps++;
    }
    return clamp(from);
}

static __attribute__((noinline)) int blend(int x, double ratio)
{
    if (x % stride == 0)
        total += x;
    else
        total -= step(x);
    if (ratio > 0.25)
        note(x);
    return x > 60 ? 5 : 11;
}

int unused(int n)
{
    if (n > 17)
        note(n);
    return n;
}

int main(void)
{
    set_up();
    for (int round = 0; round < 100; round++) {
        note(count_heavy(items, N_ITEMS));
        for (int i = 0; i < 100; i++) {
            note(grade(i) + dispatch(i));
            note(walk(i + 1) + blend(i, i / 100.0));
            note(is_keyword(i % 4 ? "if" : "while"));
        }
    }
    return 0;
}
