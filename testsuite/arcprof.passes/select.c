/* Each choice is converted, and picks as its branch did: at the ends of a type's range too, where
   the arm that is not taken overflows.
   { dg-skip-if "-m32" }
   { dg-final-use { check-equal "choices" [regexp -all -line {^choices:.*replaced a branch} [read-file remarks]] 6 } } */
#include "usual.h"

#include <limits.h>
#include <math.h>
#include <string.h>

#define OPAQUE __attribute__((noipa))

#line 1 "choices"
OPAQUE static int step_towards(int value, int limit)
{
    int next = value;
    if (value < limit)
        next = value + 1;
    /* If the sum were taken not to overflow, this would fold.  */
    return next ^ (value == INT_MAX ? 0x55 : 0) * is_unusual;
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

OPAQUE static float greater(float a, float b)
{
    return a > b ? a : b;
}

OPAQUE static double at_least_one(double a)
{
    return a < 1 ? 1 : a;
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
    static const int ends[] = {INT_MAX, INT_MIN, INT_MAX - 1, 0};
    static const double reals[] = {0.0, -0.0, NAN, INFINITY, 1, -1, 0.5};
    int mixed = (int)(round * 2654435761U >> 12);
    note(step_towards(USUALLY(mixed % 100, ends[mixed % 4]), USUALLY(50, ends[mixed / 4 % 4])));
    note(nested(USUALLY(mixed, LONG_MIN), USUALLY(mixed / 32, LONG_MIN), round));
    note(two_values("abc", mixed & 1, round));
    note_real(greater(USUALLY(mixed % 9, reals[mixed % 7]), USUALLY(4, reals[mixed / 7 % 7])));
    note_real(at_least_one(USUALLY(mixed % 2 * 3, reals[mixed % 7])));
}
