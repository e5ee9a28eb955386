#ifndef ARCPROF_PASSES_MULTIVERSION_MULTIVERSION_GCC_H
#define ARCPROF_PASSES_MULTIVERSION_MULTIVERSION_GCC_H

/* Once inlining is decided.  */
bool tries_v3_versions();
unsigned make_v3_versions();
void register_v3_callbacks();

/* On each function that was copied: after the loop vectoriser, after all the loop passes, and on
   its final instructions.  */
bool has_v3_plan();
unsigned weigh_vector_loops();
unsigned decide_on_v3_version();
bool has_v3_version();
unsigned emit_v3_guard();

/* On each copy, which it throws away unless it pays.  */
bool is_v3_version();
unsigned start_v3_version();

#endif
