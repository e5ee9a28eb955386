/* Whether speed is worth the code that it costs.  The passes share one rate of exchange, which is
   set by the whole program's weight, so that units compiled apart spend their text alike.  */
#ifndef ARCPROF_WORTH_H
#define ARCPROF_WORTH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* For the passes that know sizes in bytes.  */
static const double bytes_per_instruction = 4;

/* A change that a pass could make.  */
struct offer {
    double saving; /* Instructions, over all of the training.  */
    double growth; /* Instructions of text.  */
    size_t index;  /* The pass's own.  It breaks ties.  */
};

bool offer_pays(const struct offer *offer, uint64_t profile_weight);
/* Puts first those that save the most for their size.  */
void offers_sort(struct offer *offers, size_t count);

#endif
