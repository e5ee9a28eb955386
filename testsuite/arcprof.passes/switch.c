/* { dg-final-use { said {switch.c:.*testing case -3 first .9\d% of the time} } }
   { dg-final-use { said {testing case 200 first} } }
   { dg-final-use { said {testing case 0 and its like first} } }
   { dg-final-use { said {testing case -40 and its like first} } }
   { dg-final-use { said {testing the default first} } }
   { dg-final-use { check-equal "switches changed" [regexp -all {: testing } [read-file remarks]] 5 } } */
#include "usual.h"

volatile int selector, a, b;

#define OTHER_CASES(base)                                                                          \
    case base + 1:                                                                                 \
        a += 3;                                                                                    \
        break;                                                                                     \
    case base + 2:                                                                                 \
        b ^= a;                                                                                    \
        break;                                                                                     \
    case base + 3:                                                                                 \
        a = b >> 1;                                                                                \
    case base + 4:                                                                                 \
        b++;                                                                                       \
        break;                                                                                     \
    default:                                                                                       \
        a--;

KEEP static void single(void)
{
    switch (selector) {
    case -3:
        a++;
        break;
        OTHER_CASES(-3)
    }
}

KEEP static void range(void)
{
    switch ((unsigned char)selector) {
    case 200 ... 210:
        a++;
        break;
        OTHER_CASES(210)
    }
}

/* No case dominates.  */
KEEP static void even(void)
{
    switch (selector) {
    case 0:
        a++;
        break;
        OTHER_CASES(0)
    }
}

#define SHARED(name, type, first, last)                                                            \
    KEEP static void name(type value)                                                              \
    {                                                                                              \
        switch (value) {                                                                           \
        case first:                                                                                \
        case last - 2 ... last:                                                                    \
            a++;                                                                                   \
            break;                                                                                 \
            OTHER_CASES(first)                                                                     \
        }                                                                                          \
    }

/* A set must fit in a word.  */
#define WIDEST (8 * __SIZEOF_LONG__ - 2)

SHARED(from_zero, unsigned char, 0, 9)
SHARED(widest_set, int, -40, -40 + WIDEST)
SHARED(too_wide, int, 100, 101 + WIDEST)

KEEP static void mostly_default(void)
{
    switch (selector) {
    case 70:
        a++;
        break;
        OTHER_CASES(70)
    }
}

static void play(int round)
{
    selector = USUALLY(-3, round / 10 % 9 - 5);
    single();
    selector = USUALLY(200 + round % 11, round);
    range();
    selector = round % 5;
    even();
    selector = USUALLY(round % 2 ? 0 : 8, round / 10);
    from_zero(selector);
    selector = USUALLY(round % 2 ? -40 : -40 + WIDEST, round / 10 % 300 - 150);
    widest_set(selector);
    selector = USUALLY(round % 2 ? 100 : 101 + WIDEST, round / 10 % 300);
    too_wide(selector);
    selector = USUALLY(round - ROUNDS, round / 10 % 300 - 100);
    mostly_default();
    note(a * 1000 + b);
}
