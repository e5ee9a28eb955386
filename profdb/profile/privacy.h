/* Which values a profile may hold, and so a binary (doc/privacy.md).  The runtime applies as much
   of this as one thread can know.  */
#ifndef ARCPROF_PROFILE_PRIVACY_H
#define ARCPROF_PROFILE_PRIVACY_H

#include "profdb/profile/record.h"
#include "profdb/profile/values.h"

/* Whether the time that a function takes already depends on an argument with these ROLES, a bit
   for each, and a clone could gain by fixing it.  Any other may be a secret.  */
bool roles_decide_time(unsigned roles);

/* A vector can hold several items that are this far apart.  GCC makes additions of a longer
   stride whether it knows it or not.  */
static inline bool is_short_stride(uint64_t value)
{
    const uint64_t longest = 8;
    return value + longest <= 2 * longest;
}

bool site_is_divisor_or_size(const struct value_site *site);

bool value_may_be_kept(const struct record *record, const struct value_site *site,
                       struct value_count value, uint64_t profile_weight);

/* Leaves the others only in their sites' totals.  Returns how many those were.  */
uint64_t drop_private_values(struct record *record, uint64_t profile_weight);

#endif
