/* values modulus|width|stride general|by-hand usual|other

   Four calls in five pass one value: the usual one, or else its neighbour.  */
#include "kernels.h"

#include <stdio.h>
#include <string.h>

enum {
    CALLS = 20000
};

static const struct {
    const char *name;
    kernel *general, *by_hand;
    unsigned usual;
} kernels[] = {
    {"modulus", modulus, modulus_by_hand, USUAL_MODULUS},
    {"width", width, width_by_hand, USUAL_WIDTH},
    {"stride", stride, stride_by_hand, USUAL_STRIDE},
};

static unsigned in[LENGTH * GREATEST_ARGUMENT], out[LENGTH];

static void run(kernel *function, unsigned usual, unsigned common)
{
    for (unsigned i = 0; i < sizeof in / sizeof *in; i++)
        in[i] = i * 2654435761U >> 8;
    unsigned sum = 0;
    for (unsigned call = 0; call < CALLS; call++) {
        function(out, in, call % 5 ? common : usual + 1 + call % 3);
        sum = sum * 31 + out[call % LENGTH];
    }
    printf("%u\n", sum);
}

int main(int argc, char **argv)
{
    for (size_t i = 0; argc == 4 && i < sizeof kernels / sizeof *kernels; i++)
        if (strcmp(argv[1], kernels[i].name) == 0) {
            run(strcmp(argv[2], "by-hand") == 0 ? kernels[i].by_hand : kernels[i].general,
                kernels[i].usual, kernels[i].usual + (strcmp(argv[3], "other") == 0));
            return 0;
        }
    fputs("usage: values modulus|width|stride general|by-hand usual|other\n", stderr);
    return 2;
}
