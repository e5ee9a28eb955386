/* The code that adds to a counter.  */
#ifndef ARCPROF_PLUGIN_INSTRUMENT_INCREMENTS_H
#define ARCPROF_PLUGIN_INSTRUMENT_INCREMENTS_H

#include "plugin/base/gcc.h"

/* A load, an addition and a store.  The accesses are volatile, so that the three stay together
   and in place: a count is in memory before the next call, and GCC's own store motion, which
   pays for a flag beside each counter, keeps off them.  */
gimple_seq build_increment(tree counter, tree amount);

struct increment {
    gassign *load, *add, *store;
    tree counter, amount;
};

/* Whether STMT is the store of an increment that is still whole.  */
bool match_increment(gimple *stmt, increment *found);

/* Deletes all of an increment but its store.  */
void delete_load_and_add(const increment &increment);

/* On x86-64, makes each increment of the current function one instruction.  */
void fuse_increments();
/* Or a countdown's decrement.  */
bool is_fused_increment(const gasm *assembly);

/* For gimple_build_asm_vec.  */
tree asm_operand(const char *constraint, tree value);

#endif
