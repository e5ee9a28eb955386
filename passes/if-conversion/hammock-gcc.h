/* A *hammock* is a branch whose two arms, of one block or none, only compute values and meet
   again.  It can be replaced by both arms, and a conditional expression for each value.  */
#ifndef ARCPROF_PASSES_IF_CONVERSION_HAMMOCK_GCC_H
#define ARCPROF_PASSES_IF_CONVERSION_HAMMOCK_GCC_H

#include "plugin/base/gcc.h"

struct hammock {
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

/* Whether BB ends in one that is safe to convert.  HAMMOCK must start empty.  */
bool find_hammock(basic_block bb, hammock &hammock);
/* Leaves a test that always holds, for the caller to clean up.  */
void convert_hammock(const hammock &hammock);

#endif
