/* Turning a new version's probabilities, and its blocks' old counts, into counts.  Part of stale
   matching.  */
#ifndef ARCPROF_MATCH_TRANSFER_H
#define ARCPROF_MATCH_TRANSFER_H

#include "profdb/graph/graph.h"
#include "profdb/graph/loops.h"
#include "profdb/match/branches.h"
#include "profdb/match/pairing.h"

/* Fills every count of CURRENT, the graph of PAIRING's current version.  */
void transfer_counts(struct graph *current, const struct pairing *pairing,
                     const struct loop_nest *nest, const struct branches *branches);

#endif
