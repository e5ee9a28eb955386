/* The passes that give each function its section.  */
#ifndef ARCPROF_PASSES_ORDER_ORDER_GCC_H
#define ARCPROF_PASSES_ORDER_ORDER_GCC_H

unsigned rank_functions_for_link();

/* Splitting alone also needs the region, to choose among GCC's own sections.  */
bool chooses_regions();
unsigned choose_region();
void register_section_hook();

/* Tells the user, "arcprof check" and lld where the current function goes.  */
bool has_region();
unsigned announce_rank();

#endif
