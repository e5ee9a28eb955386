/* Each choice is converted, and picks as its branch did: at the ends of a type's range too, where
   the arm that is not taken overflows.
   { dg-skip-if "-m32" }
   { dg-final-use { check-equal "choices" [regexp -all -line {^choices:.*replaced a branch} [read-file remarks]] 5 } }
   { dg-final-use { said {reals:.*replaced a branch} } } */
#include "usual.h"

#include <limits.h>
#include <math.h>
#include <string.h>

OPAQUE static void opaque(void)
{
}

#line 1 "choices"
/* If the product were taken not to overflow, the loop would seem to end early.  */
OPAQUE static int wraps(int n, int below)
{
    int sum = 0;
    for (int i = 0; i < n; i++) {
        int term = i;
        if (i < below)
            term = i * 0x30000000;
        sum ^= term;
        opaque();
    }
    return sum;
}

/* The first sum is small only in its arm.  */
OPAQUE static unsigned ranges(unsigned value)
{
    unsigned result = value * 7;
    if (value < 100)
        result = value + 3;
    return result ^ (value + 3 > 200);
}

OPAQUE static long nested(long a, long b, long c)
{
    long result = c;
    if (a & 16) {
        result = -a;
        if (b & 16)
            result = b - 3;
    }
    return result;
}

OPAQUE static long two_values(const char *text, int skips, long count)
{
    if (skips) {
        text += 2;
        count ^= 5;
    }
    return *text + count;
}

/* A newer GCC converts the first two of these by itself.  */
#line 1 "reals"
OPAQUE static float greater(float a, float b)
{
    return a > b ? a : b;
}

OPAQUE static double at_least_one(double a)
{
    return a < 1 ? 1 : a;
}

OPAQUE static double two_reals(double a, double b)
{
    double low = a, high = b;
    if (a > b) {
        low = b;
        high = 2;
    }
    return low / high;
}

#line 1 "driver"
static void note_real(double value)
{
    unsigned long long bits;
    memcpy(&bits, &value, sizeof bits);
    note(bits >> 32);
}

static void play(int round)
{
    static const double reals[] = {0.0, -0.0, NAN, INFINITY, 1, -1, 0.5};
    int mixed = (int)(round * 2654435761U >> 12);
    note(wraps(6 + round % 2, 3));
    note(ranges(round & 1 ? round % 100 : round + 300));
    note(nested(USUALLY(mixed, LONG_MIN), USUALLY(mixed / 32, LONG_MIN), round));
    note(two_values("abc", mixed & 1, round));
    note_real(greater(USUALLY(mixed % 9, reals[mixed % 7]), USUALLY(4, reals[mixed / 7 % 7])));
    note_real(two_reals(USUALLY(mixed % 9, reals[mixed % 7]), 4));
    note_real(at_least_one(USUALLY(mixed % 2 * 3, reals[mixed % 7])));
}
