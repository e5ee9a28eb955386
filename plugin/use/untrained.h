/* cold=speed: code that training never ran is optimised as at -O2, but placed as cold.  */
#ifndef ARCPROF_PLUGIN_USE_UNTRAINED_H
#define ARCPROF_PLUGIN_USE_UNTRAINED_H

#include "plugin/base/gcc.h"

/* GCC never takes a count of 1 for hot.  */
const gcov_type lowest_hot_count = 2;

/* Gives the current function's untrained blocks their token counts.  */
void lift_untrained_blocks();

/* Marks those of NEVER_RUN for the cold section that no code with a chance of running calls.  */
void mark_untrained_functions(const std::vector<cgraph_node *> &never_run);

/* Whether the function DECL is marked as never having run.  */
bool is_untrained(tree decl);

void mark_untrained(tree decl);
void unmark_untrained(tree decl);

/* Whether COUNT is of the profile, and neither zero nor a token.  */
bool was_trained(profile_count count);

/* A call in a function that has no profile may well run.  */
bool may_run(const cgraph_edge *call);

/* By block index: whether training may have run it, so that its count is no token.  */
std::vector<bool> find_trained_blocks();

/* After any other hook that chooses sections, as it tells that one what is cold.  */
void register_untrained_callbacks();

#endif
