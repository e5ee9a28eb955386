/* Values are saved round a rare call, and come back whole; also where one call feeds the next.  A
   usual call keeps its values in registers, and so does one with so many that the frame would grow.
   { dg-skip-if "aarch64|-m32" }
   { dg-final-use { said {rare calls of 'seldom_calls'} } }
   { dg-final-use { did-not-say {rare calls of 'always_calls'} } }
   { dg-final-use { did-not-say {rare calls of 'crowded'} } } */
#include "usual.h"

OPAQUE static long clobber(long value)
{
    char text[32];
    return snprintf(text, sizeof text, "%ld", value) + value;
}

#define CALLER(name)                                                                               \
    OPAQUE static long name(int calls, long a, int b, short c, signed char d, const int *e)        \
    {                                                                                              \
        if (calls)                                                                                 \
            note(clobber(clobber(a)) + clobber(b));                                                \
        note(a);                                                                                   \
        return a * 3 + (b ^ c) + d + *e;                                                           \
    }

CALLER(seldom_calls)
CALLER(always_calls)

static volatile long source = 3;

OPAQUE static long crowded(int calls)
{
    long a = source, b = source, c = source, d = source, e = source, f = source, g = source,
         h = source, i = source, j = source, k = source, l = source;
    if (calls)
        source = clobber(a) % 9;
    return ((((((((((source * a ^ b) * c) ^ d) + e) ^ f) + g) ^ h) + i) ^ j) + k) ^ l;
}

static void play(int round)
{
    note(crowded(is_unusual || round % 500 == 0));
    note(seldom_calls(is_unusual || round % 500 == 0, -round * 99999L, -round, (short)(round * 9),
                      (signed char)round, &round));
    note(always_calls(round >= 0, round, -round, 3, -4, &round));
}
