#include "blur.h"

/* With a constant window the inner loop unrolls, the division becomes a multiplication, and the
   outer loop is vectorised.  */
void blur(unsigned short *restrict out, const unsigned short *restrict in, size_t length,
          int window)
{
    for (size_t i = 0; i < length; i++) {
        unsigned sum = 0;
        for (int k = 0; k < window; k++)
            sum += in[i + k];
        out[i] = (unsigned short)(sum / (unsigned)window);
    }
}
