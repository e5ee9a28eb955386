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

/* By the first of COUNT pairs whose numbers differ.  */
static inline int order_by_keys(const uint64_t pairs[][2], unsigned count)
{
    int order = 0;
    for (unsigned i = 0; i < count && !order; i++)
        order = ORDER(pairs[i][0], pairs[i][1]);
    return order;
}

#endif
