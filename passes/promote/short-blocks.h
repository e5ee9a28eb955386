/* Choosing the ranges of sizes for which a copy, a fill or a comparison gets inline code.  */
#ifndef ARCPROF_PASSES_PROMOTE_SHORT_BLOCKS_H
#define ARCPROF_PASSES_PROMOTE_SHORT_BLOCKS_H

#include "profdb/profile/values.h"

enum {
    SHORT_FORM_LIMIT = 3
};

/* Pieces of WIDTH bytes, which overlap as need be, cover any size from WIDTH to GREATEST with no
   branch.  Two reach twice the width, and four reach four times it.  */
struct short_form {
    unsigned width, greatest;
    double share; /* Of all the site's executions.  */
};

/* For a site of VALUE_RANGE that runs EXECUTIONS times, and pieces of at most WIDEST bytes.  Fills
   CHOSEN in the order of testing, and returns how many there are.  */
unsigned choose_short_forms(const struct value_site *site, unsigned widest, uint64_t executions,
                            uint64_t effective_weight, struct short_form *chosen);

#endif
