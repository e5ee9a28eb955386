/* From the samples in an arena to the counts of a site's values.  */
#ifndef ARCPROF_STORE_SAMPLES_H
#define ARCPROF_STORE_SAMPLES_H

#include "profdb/store/record.h"
#include "runtime/samples-format.h"

/* Gives SITE the weights of the samples of the site with this NUMBER.  They can be summed.  */
void samples_read(struct samples *samples, uint64_t n_sites, uint64_t number,
                  struct value_site *site);

/* Turns the weights of RECORD's sites into counts, and drops the rare values.  */
void samples_scale(struct record *record);

#endif
