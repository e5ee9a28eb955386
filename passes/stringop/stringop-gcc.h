/* The passes round expansion that keep "rep" out of hot copying and clearing.  */
#ifndef ARCPROF_PASSES_STRINGOP_STRINGOP_GCC_H
#define ARCPROF_PASSES_STRINGOP_STRINGOP_GCC_H

bool chooses_stringops();
unsigned choose_stringops();
unsigned finish_stringops();

void register_stringop_hook();

#endif
