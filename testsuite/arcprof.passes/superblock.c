/* { dg-use-options "-fdump-tree-all-blocks-details --param max-peel-times=0" }
   { dg-final-use { said {superblock.c:2[0-9]:.*duplicated a trace's tail} } }
   { dg-final-use { said {superblock.c:[34][0-9]:.*expanded a branch's target} } }
   { dg-final-use { said {superblock.c:5[0-5]:.*unrolled a loop} } }
   { dg-final-use { said {superblock.c:(59|6[0-4]):.*peeled a loop} } }
   { dg-final-use { did-not-say {superblock.c:(6[6-9]|7[01]):.*(duplicated|expanded|peeled|unrolled) a} } }
   { dg-final-use { scan-file-not *.arcprof_superblock {Invalid sum} } } */
#include "usual.h"

volatile int a, b, c;

struct link {
    struct link *next;
    int value;
};

static struct link links[40];

/* The usual arm gets a tail of its own.  */
KEEP static int diamond(int x)
{
    int y = x & 3 ? a * 3 : (b = x, c ^ 5);
    return y * 7 + b;
}

/* The first arm joins the trace of the second only at its head, as no arm is likely enough to lead
   a trace backwards.  */
KEEP static int three_ways(int x)
{
    int y;
    if (x < 4) {
        y = a + 1;
        b = y;
    } else if (x < 7) {
        y = b * 5;
        c = y;
    } else {
        y = c >> 2;
        a = y;
    }
    return y ^ (c + x);
}

/* GCC cannot count the trips of these loops.  The first goes round often, and the second a few
   times.  The loops are alike so that only the counts tell them apart; each has its own constant so
   that GCC does not fold the two into one.  */

KEEP static int long_walk(const struct link *link)
{
    int sum = 0;
    do
        sum += link->value * 3;
    while ((link = link->next));
    return sum;
}

KEEP static int short_walk(const struct link *link)
{
    int sum = 0;
    do
        sum += link->value * 5;
    while ((link = link->next));
    return sum;
}

/* It hardly runs.  */
KEEP static int seldom(int x)
{
    int y = x & 3 ? a * 9 : (b = x, c ^ 6);
    return y * 11 + b;
}

static void play(int round)
{
    for (int i = 0; round == 0 && i < 40; i++)
        links[i] = (struct link){i < 39 ? &links[i + 1] : NULL, i};
    note(diamond(USUALLY(round, 4 * round)));
    note(three_ways(USUALLY(round % 10, 8)));
    note(long_walk(&links[USUALLY(round % 8, 39 - round % 3)]));
    note(short_walk(&links[USUALLY(37, 39 - round % 5)]));
    if (round < 8)
        note(seldom(round));
}
