/* From the samples in an arena to the counts of a site's values.  */
#ifndef ARCPROF_STORE_HISTOGRAMS_H
#define ARCPROF_STORE_HISTOGRAMS_H

#include "profdb/profile/record.h"
#include "profdb/profile/values.h"
#include "runtime/histogram-format.h"

/* Gives SITE the weights of the samples of the site with this NUMBER.  They can be summed.  */
void histograms_read(struct histograms *histograms, uint64_t n_sites, uint64_t number,
                     struct value_site *site);

/* Turns the weights of RECORD's sites into counts, and drops the rare values.  */
void histograms_scale(struct record *record);

#endif
