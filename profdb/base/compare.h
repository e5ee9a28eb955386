/* Comparisons, for sorting and searching.  */
#ifndef ARCPROF_BASE_COMPARE_H
#define ARCPROF_BASE_COMPARE_H

#include <stdint.h>

/* Compares two numbers as strcmp compares strings.  */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* For 64-bit words, and for anything that starts with one.  */
static inline int by_first_word(const void *left, const void *right)
{
    return ORDER(*(const uint64_t *)left, *(const uint64_t *)right);
}

#endif
