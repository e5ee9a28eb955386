/* The cost model: whether speed pays for the code that it costs.  The passes share one threshold,
   set by the whole program's effective weight, so that units compiled apart spend their text alike.
 */
#ifndef ARCPROF_PASSES_COST_MODEL_H
#define ARCPROF_PASSES_COST_MODEL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* For the passes that know sizes in bytes.  */
static const double bytes_per_instruction = 4;

/* A change that a pass could make.  */
struct cost_benefit {
    double saving; /* Instructions, over all of the training.  */
    double growth; /* Instructions of text.  */
    size_t index;  /* The pass's own.  It breaks ties.  */
};

bool is_profitable(const struct cost_benefit *estimate, uint64_t effective_weight);
/* Puts first those that save the most for their size.  */
void sort_by_return(struct cost_benefit *candidates, size_t count);

#endif
