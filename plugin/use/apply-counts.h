/* Giving GCC a function's counts.  */
#ifndef ARCPROF_PLUGIN_USE_APPLY_COUNTS_H
#define ARCPROF_PLUGIN_USE_APPLY_COUNTS_H

#include "plugin/record/flow.h"

extern "C" {
#include "profdb/graph/graph.h"
#include "profdb/profile/profile.h"
}

/* What is too rare for GCC's precision is still not "never".  */
profile_probability probability_of_counts(gcov_type part, gcov_type whole);

/* By how many bits GCC's counts are less than the profile's.  */
unsigned count_shift();

/* Tells GCC that there is a profile, and its scale.  */
void announce_profile(const struct summary &summary);

/* Sets the current function's counts and probabilities to those of COUNTS, a graph of the shape
   that MAP describes.  GUESSED is null if they were measured on this very graph; else it marks
   the blocks for which the old profile had nothing to say.  */
void annotate_function(const struct graph &counts, const flow_map &map, const bool *guessed);

/* The same from a late record that ran.  It leaves the call graph alone, where the functions that
   are still to be optimised would see it.  */
void annotate_optimised_function(const struct graph &counts, const flow_map &map);

#endif
