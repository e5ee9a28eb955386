/* { dg-use-options "-fplugin-arg-arcprof-disable=superblock -fno-tracer" }
   { dg-final-use { said {laid out \d+ blocks of 'choose' .score \d+, from \d+} } }
   { dg-final-use { said {layout.c:.*copied \d+ bytes to save \d+ jumps} } }
   { dg-final-use { did-not-say {laid out .* 'never'} } } */
#include "usual.h"

volatile int a, b, c, d;

/* The source has its rarest arm first.  */
KEEP static void choose(int x)
{
    if (x == 9)
        a = b + 1;
    else if (x > 5)
        b = c * 3;
    else
        c = a ^ 5;
    if (d & 1)
        a = 2;
    else
        b = 7;
    d = d + 1;
}

/* Training never runs it, so it is left to GCC.  */
KEEP static void never(int x)
{
    if (x & 1)
        a = b + 2;
    else
        b = c + 3;
    c = x;
}

static void play(int round)
{
    choose(USUALLY(round % 9, 9));
    if (is_unusual)
        never(round);
    note(a + b + c);
}
