/* SPDX-License-Identifier: MIT-0

   The ranges by which sizes are counted.  Each is known by its least size.  */
#ifndef ARCPROF_SIZE_RANGES_H
#define ARCPROF_SIZE_RANGES_H

#include <stdint.h>

enum {
    LAST_SIZE_RANGE = 65
};

static inline uint64_t range_of_size(uint64_t size)
{
    static const unsigned char starts[] = {LAST_SIZE_RANGE, 33, 17, 8, 4, 1, 0};
    const unsigned char *start = starts;
    while (size < *start)
        start++;
    return *start;
}

#endif
