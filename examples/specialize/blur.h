#ifndef BLUR_H
#define BLUR_H

#include <stddef.h>

/* Sets each of the LENGTH items of OUT to the mean of the WINDOW items of IN that start at the
   same place.  */
void blur(unsigned short *restrict out, const unsigned short *restrict in, size_t length,
          int window);

#endif
