/* Putting a faster form of a statement beside it, behind a test.  */
#ifndef ARCPROF_PASSES_FAST_FORM_GCC_H
#define ARCPROF_PASSES_FAST_FORM_GCC_H

#include "plugin/base/gcc.h"

/* Appends the test to CODE.  */
gimple_seq end_with_test(gimple_seq code, tree_code comparison, tree a, tree b);

/* A copy of STMT, with a result of its own if that is an SSA name.  */
gimple *copy_statement(gimple *stmt);

/* Runs FAST in place of STMT when TEST holds.  VALUE is the result of FAST, if that of STMT is an
   SSA name.  If STMT can throw, so can the last of FAST.  Virtual operands are left to be renamed.
 */
void add_fast_form(gimple *stmt, gimple_seq test, gimple_seq fast, tree value,
                   profile_probability holds);

#endif
