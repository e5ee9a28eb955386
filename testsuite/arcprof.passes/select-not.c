/* An arm that could fault, raise a flag or be seen stays behind its branch.  So does a rare one.
   { dg-options "-lm" }
   { dg-final-use { did-not-say {replaced a branch} } } */
#include "usual.h"

#include <fenv.h>
#include <math.h>

static volatile int port;

OPAQUE static int loads(const int *maybe)
{
    return maybe ? *maybe : 7;
}

OPAQUE static int divides(int a, int b)
{
    return b ? a / b : a;
}

OPAQUE static int shifts(int a, int by)
{
    return by < 20 ? a << by : a;
}

OPAQUE static double may_overflow(double a, double limit)
{
    return a < limit ? a * a : a;
}

OPAQUE static double quietly_greater(double a, double b)
{
    return isgreaterequal(a, b) ? a : b;
}

OPAQUE static int reads_port(int wanted, int otherwise)
{
    return wanted ? port : otherwise;
}

OPAQUE static void stores(int *maybe, int value)
{
    if (maybe)
        *maybe = value;
}

OPAQUE static int biased(int a, int b)
{
    return a ? b : b ^ 9;
}

/* The next trip's load would wait for this one's.  */
OPAQUE static int chases(const unsigned char *table)
{
    int at = 0;
    for (int i = 0; i < 50; i++)
        if (table[table[at]] == (i & 15))
            at = i & 7;
    return at;
}

static void play(int round)
{
    static const unsigned char table[] = {1, 2, 3, 4, 5, 6, 7, 0};
    int cell = round, *const cells[] = {NULL, &cell};
    int odd = round & 1;
    note(loads(cells[odd]));
    note(divides(round, odd));
    note(shifts(1, odd * 40));
    note(may_overflow(odd * 1e300, 1) > 1);
    note(quietly_greater(is_unusual ? NAN : odd, 0.5) > 0.7);
    note(fetestexcept(FE_INVALID | FE_OVERFLOW));
    note(reads_port(odd, round));
    stores(cells[odd], 1);
    note(biased(round % 100, round));
    note(chases(table));
}
