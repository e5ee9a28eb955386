/* { dg-options "-D_GNU_SOURCE" }
   { dg-final-use { said {promoted the call to 'one'} ; said {promoted the call to 'two'} } }
   { dg-final-use { did-not-say {promoted the call to 'three'} } }
   { dg-final-use { said {promoted the divisor -12 } ; said {promoted the divisor 1000000007 } } }
   { dg-final-use { said {promoted the remainder to a mask} } }
   { dg-final-use { did-not-say {subtraction} } }
   { dg-final-use { foreach size {24 8 40 16 12} { said "promoted the size $size " } } }
   { dg-final-use { did-not-say {promoted the (size 4000|divisor 3[0-9]) } } } */
#include "usual.h"

#include <string.h>

static int one(int n)
{
    return n + 1;
}

static int two(int n)
{
    return n * 2;
}

__attribute__((const)) static int three(int n)
{
    return n ^ 3;
}

static int (*volatile target)(int);
static int (*volatile constant_target)(int) __attribute__((const)) = three;
static volatile long long signed_value;
static volatile unsigned long long value;
static char a[4096], b[4096];

KEEP static void calls(int round)
{
    target = USUALLY(round % 3 ? one : two, round % 20 == 9 ? three : one);
    note(target(round) + constant_target(round));
}

KEEP static void divisions(int round)
{
    signed_value = USUALLY(-12, round % 2 ? -1 : round + 1);
    note((round - 9000) / signed_value);
    value = USUALLY(1000000007, round + 1);
    note(digest % value);
    value = USUALLY(1ull << round % 64, round % 4 ? round + 1 : (1ull << 63) + round % 8);
    note(digest % value);
    value = round % 7 ? round + 100 : -1ul - round;
    note(USUALLY(round * 2ul, round % 3 ? digest : 2 * value - round % 2) % value);
    value = 30 + round % 5;
    note(digest / value);
}

KEEP static void copies(int round)
{
    a[round % 50] = round;
    value = USUALLY(24, round % 50);
    note((char *)mempcpy(b, a, value) - b);
    value = USUALLY(8, round % 50);
    memmove(a + 1, a, value);
    value = USUALLY(40, round % 50);
    memset(b + 30, round, value);
    value = USUALLY(16, round % 50);
    note(memcmp(a, b, value) == 0);
    value = USUALLY(12, round % 50);
    memcpy(a + 20, b + 25, value);
    value = 4000;
    memset(b + 90, round, value);
    note(a[round % 64] + b[round % 100]);
}

static void play(int round)
{
    calls(round);
    divisions(round);
    copies(round);
}
