/* SPDX-License-Identifier: MIT-0

   Capturing the values of one site.  Every execution is captured at first, and captures grow rarer
   as the total grows.  The gaps are irregular, so no period in the values can hide one.

   The values go into the Space-Saving summary of Metwally, Agrawal and El Abbadi: a new value
   displaces the entry of least rank and inherits that rank.  So in whatever order values arrive,
   one with over a fifth of the weight is in the summary.  */
#ifndef ARCPROF_SUMMARY_H
#define ARCPROF_SUMMARY_H

#include "arcprof-values.h"

enum {
    /* The gap is this part of the executions so far, which knows a share to about 3%.  */
    GAP_DIVISOR = 128,
    /* Executions.  A capture then adds a tenth of an instruction to each.  */
    LONGEST_MEAN_GAP = 1024,
    /* A common value has had this many captures, and one part in this many of the weight.  */
    FEWEST_CAPTURES = 8,
    COMMON_PARTS = 32
};

struct summary_entry {
    arcprof_u64 value;
    arcprof_u64 weight; /* Since the value last came into the summary.  */
    arcprof_u64 rank;   /* The same, plus the rank of the entry that it displaced.  */
    arcprof_u32 n_captures;
    arcprof_u32 mark; /* For its user; 0 as a value comes in.  */
};

struct value_summary {
    arcprof_u64 total;
    struct summary_entry entries[ARCPROF_SITE_VALUES];
};

/* How many executions the next capture stands for.  */
ARCPROF_ALWAYS_INLINE arcprof_u64 summary_gap(arcprof_u64 total)
{
    arcprof_u64 gap = 1 + total / GAP_DIVISOR;
    return gap < LONGEST_MEAN_GAP ? gap : LONGEST_MEAN_GAP;
}

/* How many to skip after it.  From the total alone, so that the same run gives the same profile. */
ARCPROF_ALWAYS_INLINE arcprof_u64 summary_skip(arcprof_u64 total)
{
    arcprof_u64 gap = summary_gap(total);
    return (arcprof_u32)arcprof_mix(arcprof_mix(0, total), gap) * (2 * gap - 1) >> 32;
}

/* What a site of that KIND makes of its operand, unless that is a function.  */
ARCPROF_ALWAYS_INLINE arcprof_u64 summary_value(int kind, arcprof_u64 operand)
{
    if (kind == ARCPROF_SITE_REMAINDER)
        return (operand & (operand - 1)) == 0 ? ARCPROF_MASK : 0;
    return kind == ARCPROF_SITE_RANGE ? range_of_size(operand) : operand;
}

ARCPROF_ALWAYS_INLINE volatile struct summary_entry *
summary_add(volatile struct value_summary *summary, arcprof_u64 value, arcprof_u64 weight)
{
    volatile struct summary_entry *entry = summary->entries, *least = entry;
    for (; entry < summary->entries + ARCPROF_SITE_VALUES; entry++) {
        if (entry->n_captures && entry->value == value)
            break;
        least = entry->rank < least->rank ? entry : least;
    }
    if (entry == summary->entries + ARCPROF_SITE_VALUES) {
        entry = least;
        entry->weight = entry->n_captures = entry->mark = 0;
        entry->value = value;
    }
    entry->weight += weight;
    entry->rank += weight;
    entry->n_captures += entry->n_captures < FEWEST_CAPTURES;
    return entry;
}

ARCPROF_ALWAYS_INLINE void summary_clear(volatile struct value_summary *summary)
{
    unsigned i;
    summary->total = 0;
    for (i = 0; i < ARCPROF_SITE_VALUES; i++)
        summary->entries[i].rank = summary->entries[i].n_captures = 0;
}

ARCPROF_ALWAYS_INLINE int summary_is_common(const volatile struct value_summary *summary,
                                            const volatile struct summary_entry *entry)
{
    return entry->n_captures >= FEWEST_CAPTURES && summary->total >= FEWEST_HOT_EXECUTIONS &&
           entry->weight >= summary->total / COMMON_PARTS;
}

/* Whether a profile may hold it, even if the source does not.  */
ARCPROF_ALWAYS_INLINE int summary_is_harmless(int kind, arcprof_u64 value)
{
    return kind == ARCPROF_SITE_FUNCTION || value_is_simple(value) ||
           (kind == ARCPROF_SITE_DIVISOR_OR_SIZE && value_fits_32_bits(value));
}

#endif
