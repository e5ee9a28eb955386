/* The pass that takes the place of GCC's profiling pass: it counts the unit, or gives it its
 * counts.  */
#ifndef ARCPROF_PLUGIN_PROFILE_PASS_H
#define ARCPROF_PLUGIN_PROFILE_PASS_H

unsigned profile_unit();

/* The gate of GCC's pass that splits functions by their counts, which is a part of that one.  */
bool splits_by_counts(bool would_run, bool ours_runs);

#endif
