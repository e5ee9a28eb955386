/* cold=speed: code that training ran only *lightly*.  Its counts are too few to say how it runs
   when it matters, so it is optimised as if it had none.  It is still placed by them.  */
#ifndef ARCPROF_PLUGIN_USE_LIGHT_H
#define ARCPROF_PLUGIN_USE_LIGHT_H

#include "plugin/record/unit.h"

extern "C" {
#include "profdb/profile/profile.h"
}

/* Which of the unit's functions are to keep GCC's estimates.  */
std::vector<bool> find_light_functions(const unit &unit, const struct summary &summary);

/* For the current function: one of those, or one in which no sample fell.  */
void mark_light();
bool is_light(tree decl);
/* Lightly, or never.  */
bool hardly_ran(tree decl);

/* For the light loops of the functions that do have counts: once the current function has been
   given them, and the pass that follows inlining.  */
void forget_light_trip_counts();
unsigned distrust_light_loops();

#endif
