/* One value holds 60% of the calls, in the order that the argument names.  The others never
   repeat, which is the worst case for a small table.  */
#include <string.h>

enum {
    CALLS = 2000000,
    USUAL = -77
};

volatile int sink;

__attribute__((noipa)) void visit(int value)
{
    if (value > 0)
        sink++;
}

static int is_usual(const char *order, unsigned n)
{
    if (strcmp(order, "first") == 0)
        return n < CALLS / 5 * 3;
    if (strcmp(order, "last") == 0)
        return n >= CALLS / 5 * 2;
    if (strcmp(order, "period-5") == 0)
        return n % 5 >= 2;
    if (strcmp(order, "period-1024") == 0)
        return n % 1024 >= 410;
    if (strcmp(order, "period-65536") == 0)
        return n % 65536 >= 26214;
    return (n * 2654435761u >> 8) % 5 >= 2;
}

int main(int argc, char **argv)
{
    for (unsigned n = 0; n < CALLS; n++)
        visit(is_usual(argv[argc - 1], n) ? USUAL : (int)n);
    return 0;
}
