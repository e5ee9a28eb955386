#include "kernels.h"

#define MODULUS(m)                                                                                 \
    for (int i = 0; i < LENGTH; i++)                                                               \
        out[i] = (out[i] + in[i]) % (m);

#define WIDTH(taps)                                                                                \
    for (int i = 0; i < LENGTH; i++) {                                                             \
        unsigned sum = 0;                                                                          \
        for (int k = 0; k < (int)(taps); k++)                                                      \
            sum += in[i + k] >> k;                                                                 \
        out[i] += sum;                                                                             \
    }

#define STRIDE(step)                                                                               \
    for (int i = 0; i < LENGTH; i++)                                                               \
        for (int k = 0; k < (int)(step); k += 2)                                                   \
            out[i] ^= in[i * (int)(step) + k];

#define DEFINE(name, KERNEL, usual)                                                                \
    void name(unsigned *restrict out, const unsigned *restrict in, unsigned argument)              \
    {                                                                                              \
        KERNEL(argument)                                                                           \
    }                                                                                              \
    void name##_by_hand(unsigned *restrict out, const unsigned *restrict in, unsigned argument)    \
    {                                                                                              \
        if (argument == (usual)) {                                                                 \
            KERNEL(usual)                                                                          \
        } else {                                                                                   \
            KERNEL(argument)                                                                       \
        }                                                                                          \
    }

DEFINE(modulus, MODULUS, USUAL_MODULUS)
DEFINE(width, WIDTH, USUAL_WIDTH)
DEFINE(stride, STRIDE, USUAL_STRIDE)
