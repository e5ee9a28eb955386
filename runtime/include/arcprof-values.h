/* SPDX-License-Identifier: MIT-0

   The terms of the rule on which values a profile may hold (profdb/profile/privacy.h) that apply as
   they are captured, and the ranges by which sizes are counted.  The Linux kernel includes this
   too, where no function may be left out of line.  */
#ifndef ARCPROF_VALUES_H
#define ARCPROF_VALUES_H

#include "arcprof-raw.h"

#define ARCPROF_ALWAYS_INLINE static __inline__ __attribute__((__always_inline__))

enum {
    /* A site that ran less often is not hot, however short the training.  */
    FEWEST_HOT_EXECUTIONS = 32,
    GREATEST_SMALL_VALUE = 4096,
    LAST_SIZE_RANGE = 65
};

/* Whether it is small, or one run of ones, as a power of two and a mask are.  There are too few of
   those for a key or an address to be among them.  */
ARCPROF_ALWAYS_INLINE int value_is_simple(arcprof_u64 value)
{
    arcprof_u64 carried = value + (value & -value);
    return value + GREATEST_SMALL_VALUE <= 2 * (arcprof_u64)GREATEST_SMALL_VALUE ||
           (carried & value) == 0;
}

/* Signed or not.  */
ARCPROF_ALWAYS_INLINE int value_fits_32_bits(arcprof_u64 value)
{
    return value <= __UINT32_MAX__ || value >= ~(arcprof_u64)__INT32_MAX__;
}

/* A range is known by its least size.  */
ARCPROF_ALWAYS_INLINE arcprof_u64 range_of_size(arcprof_u64 size)
{
    static const unsigned char starts[] = {LAST_SIZE_RANGE, 33, 17, 8, 4, 1, 0};
    const unsigned char *start = starts;
    while (size < *start)
        start++;
    return *start;
}

#endif
