/* When GCC 11 or 12 clones the functions of a recursion for their constants, it crashes if the
   calls of one add up to more than its count.  Stale, sampled and merged counts may, and GCC's own
   sharing of counts among clones is a guess.  So a recursion that has counts is cloned as at -O2.
 */
#ifndef ARCPROF_PLUGIN_USE_RECURSIVE_CLONES_H
#define ARCPROF_PLUGIN_USE_RECURSIVE_CLONES_H

bool limits_recursive_clones();
/* Turns off -fipa-cp-clone for those functions.  */
unsigned limit_recursive_clones();
/* Gives them their own options again, and their clones too.  */
unsigned restore_clone_options();

#endif
