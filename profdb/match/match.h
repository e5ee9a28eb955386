/* Stale matching: carrying the counts of an old version of a function over to a new one.  */
#ifndef ARCPROF_MATCH_MATCH_H
#define ARCPROF_MATCH_MATCH_H

#include "profdb/graph/graph.h"

struct match_result {
    /* The share, from 0 to 1, of the old graph's weight that lies in blocks which were matched
       with confidence.  1 if the old graph has no weight.  */
    double recovered;
    /* Whether the counts are fit to use.  If not, the compiler's own estimates are better.  */
    bool usable;
};

/* Fills the counts of CURRENT from those of OLD.  ESTIMATES holds the compiler's guess at each
   arc's probability in CURRENT, from 0 to 1; it decides the branches that have no sure match.
   GUESSED, one for each block of CURRENT, is set where the block's branch was decided so, or
   where the block is new: a count of zero there does not mean that training never ran it.  */
struct match_result match_counts(const struct graph *old, struct graph *current,
                                 const double *estimates, bool *guessed);

#endif
