/* Kernels whose argument has a usual value.  They are in a unit of their own, as a library's would
   be, so that no compiler sees what their callers pass.  */
#ifndef KERNELS_H
#define KERNELS_H

enum {
    LENGTH = 2048,
    USUAL_MODULUS = 1009,
    USUAL_WIDTH = 5,
    USUAL_STRIDE = 3,
    GREATEST_ARGUMENT = 16 /* Of a width or a stride.  */
};

/* IN has LENGTH * GREATEST_ARGUMENT items, and OUT has LENGTH.  */
typedef void kernel(unsigned *restrict out, const unsigned *restrict in, unsigned argument);

kernel modulus, width, stride;
kernel modulus_by_hand, width_by_hand, stride_by_hand;

#endif
