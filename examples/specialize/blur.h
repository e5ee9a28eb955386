#ifndef BLUR_H
#define BLUR_H

#include <stddef.h>

/* Sets each of the LENGTH items of OUT to the mean of WINDOW items of IN, from the same place on.
 */
void blur(unsigned short *restrict out, const unsigned short *restrict in, size_t length,
          int window);

#endif
