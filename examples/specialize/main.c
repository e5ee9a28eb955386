/* smooth [WINDOW]: smooths a made-up signal, row by row, and prints a checksum and the time.  Every
   fifth row gets a wider window.  */
#include "blur.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    ROWS = 20000,
    LENGTH = 2000,
    WIDEST = 64
};

static unsigned short in[LENGTH + WIDEST + 2], out[LENGTH];

int main(int argc, char **argv)
{
    long window = argc > 1 ? strtol(argv[1], NULL, 10) : 5;
    if (window < 1 || window > WIDEST) {
        fprintf(stderr, "smooth: the window must be from 1 to %d\n", WIDEST);
        return 2;
    }
    for (unsigned i = 0; i < sizeof in / sizeof *in; i++)
        in[i] = (unsigned short)(i * i % 4096);

    unsigned checksum = 0;
    clock_t start = clock();
    for (int row = 0; row < ROWS; row++) {
        blur(out, in, LENGTH, (int)window + (row % 5 ? 0 : 2));
        checksum = checksum * 31 + out[row % LENGTH];
    }
    printf("checksum %08x in %.0f ms\n", checksum,
           1e3 * (double)(clock() - start) / CLOCKS_PER_SEC);
    return 0;
}
