/* The labels of a table of differences stay in one section.  Those of a table of addresses need
   not.
   { dg-options "-freorder-blocks-and-partition" }
   { dg-final-use { did-not-say {blocks off 'by_difference'} } }
   { dg-final-use { said {blocks off 'by_address'} } } */
#include "usual.h"

KEEP static void by_difference(int way)
{
    static const int offsets[] = {0, &&rare - &&usual};
    goto *(&&usual + offsets[way]);
rare:
    note(way * 77);
    note(digest / 3);
    return;
usual:
    note(1);
}

KEEP static void by_address(int way)
{
    static void *const labels[] = {&&usual, &&rare};
    goto *labels[way];
rare:
    note(way * 77);
    note(digest / 3);
    return;
usual:
    note(1);
}

static void play(int round)
{
    by_difference(is_unusual && round % 2);
    by_address(is_unusual && round % 2);
}
