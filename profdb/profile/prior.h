/* Filling in what samples cannot see, from an earlier profile of the same program.  */
#ifndef ARCPROF_PROFILE_PRIOR_H
#define ARCPROF_PROFILE_PRIOR_H

#include "profdb/profile/profile.h"

/* Only the records of FRESH that are estimates change.  Both profiles are in the canonical order.
   Frees PRIOR.  Returns the share of FRESH's weight that is in functions which PRIOR has.  */
double profile_take_prior(struct profile *fresh, struct profile *prior);

#endif
