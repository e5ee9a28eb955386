/* SPDX-License-Identifier: MIT-0

   The terms of the rule on which values a profile may hold (profdb/profile/privacy.h) that the
   runtime applies too.  */
#ifndef ARCPROF_VALUE_KINDS_H
#define ARCPROF_VALUE_KINDS_H

#include <stdbool.h>
#include <stdint.h>

enum {
    /* A site that ran less often is not hot, however short the training.  */
    FEWEST_HOT_EXECUTIONS = 32,
    GREATEST_SMALL_VALUE = 4096
};

/* Whether it is small, or one run of ones, as a power of two and a mask are.  There are too few of
   those for a key or an address to be among them.  */
static inline bool value_is_simple(uint64_t value)
{
    uint64_t carried = value + (value & -value);
    return value + GREATEST_SMALL_VALUE <= 2 * (uint64_t)GREATEST_SMALL_VALUE ||
           (carried & value) == 0;
}

/* Signed or not.  */
static inline bool value_fits_32_bits(uint64_t value)
{
    return value <= UINT32_MAX || value >= (uint64_t)INT32_MIN;
}

#endif
