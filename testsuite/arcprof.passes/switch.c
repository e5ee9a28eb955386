/* { dg-final-use { said {switch.c:.*testing case -3 first .9\d% of the time} } }
   { dg-final-use { said {testing case 200 first} } }
   { dg-final-use { check-equal "switches changed" [regexp -all {testing case} [read-file remarks]] 2 } } */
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

/* The counts cannot say which of the two values was usual.  */
KEEP static void shared(void)
{
    switch (selector) {
    case 0:
    case 7:
        a++;
        break;
        OTHER_CASES(0)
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
    selector = USUALLY(7, round % 9);
    shared();
    note(a * 1000 + b);
}
