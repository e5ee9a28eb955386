#ifndef ARCPROF_PASSES_MULTIVERSION_MULTIVERSION_GCC_H
#define ARCPROF_PASSES_MULTIVERSION_MULTIVERSION_GCC_H

/* Once inlining is decided.  */
bool tries_v3_versions();
unsigned make_v3_versions();
void register_v3_callbacks();

/* On each of those, after the vectoriser.  */
bool is_v3_version();
unsigned judge_v3_version();

/* On the originals of those that were kept.  */
bool has_v3_version();
unsigned emit_v3_guard();

#endif
