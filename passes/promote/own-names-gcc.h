/* Keeping an LTO link's guess at an exported target from passing over its interposer.  */
#ifndef ARCPROF_PASSES_PROMOTE_OWN_NAMES_GCC_H
#define ARCPROF_PASSES_PROMOTE_OWN_NAMES_GCC_H

bool guesses_exported_targets();
unsigned test_by_own_names();
void register_own_name_callbacks();

#endif
