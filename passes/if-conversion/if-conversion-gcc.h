/* The passes that turn branches into conditional moves.  Users know them as "select".  */
#ifndef ARCPROF_PASSES_IF_CONVERSION_IF_CONVERSION_GCC_H
#define ARCPROF_PASSES_IF_CONVERSION_IF_CONVERSION_GCC_H

bool converts_branches();
unsigned convert_branches_early();
unsigned convert_branches_late();
unsigned keep_choices_apart();

#endif
