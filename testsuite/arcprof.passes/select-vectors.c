/* A sum behind a branch is left to the vectoriser.  Where that fails, it is converted after all.
   { dg-skip-if "-m32" }
   { dg-final-use { said {vectors:.*loop vectorized} } }
   { dg-final-use { said {scalars:.*replaced a branch} } } */
#include "usual.h"

int cells[256];

#line 1 "vectors"
KEEP static int count_large(void)
{
    int count = 0;
    for (int i = 0; i < 256; i++)
        if (cells[i] > 500)
            count++;
    return count;
}

#line 1 "scalars"
KEEP static int mix_volatile(void)
{
    int count = 0;
    for (int i = 0; i < 256; i++)
        if (((const volatile int *)cells)[i] > 500)
            count ^= i;
    return count;
}

#line 1 "driver"
static void play(int round)
{
    cells[round % 256] = (int)(round * 2654435761U >> 22);
    note(count_large());
    note(mix_volatile());
}
