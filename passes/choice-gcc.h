/* A *choice* is a branch whose two arms, of one block or none, only compute values and meet
   again.  It can be replaced by both arms, and a conditional expression for each value.  */
#ifndef ARCPROF_CHOICE_GCC_H
#define ARCPROF_CHOICE_GCC_H

#include "plugin/plugin.h"

struct choice {
    gcond *test;
    /* The first of each pair is for a condition that holds.  */
    edge out_of_test[2], into_join[2];
    std::vector<gassign *> code[2];
    std::vector<gphi *> values;

    tree argument(gphi *value, unsigned arm) const
    {
        return PHI_ARG_DEF_FROM_EDGE(value, into_join[arm]);
    }
};

/* Whether BB ends in one that is safe to convert.  CHOICE must start empty.  */
bool find_choice(basic_block bb, choice &choice);
/* Leaves a test that always holds, for the caller to clean up.  */
void convert_choice(const choice &choice);

#endif
