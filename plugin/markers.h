/* Following each block of a record through optimisation, without changing the code.  */
#ifndef ARCPROF_MARKERS_H
#define ARCPROF_MARKERS_H

#include "plugin/flow.h"

struct marker {
    uint64_t record; /* record_id.  */
    uint32_t block, line;
    uint32_t depth; /* How many inlined calls lie between it and the record's own function.  */
};

/* Lets the current function carry witnesses, be they its own or those of callees.  */
void admit_witnesses();

/* Marks the statements of the current function, and gives each block a witness.  */
void mark_blocks(const struct record &record, const flow_map &map);

/* For the thunks and wrappers that GCC made, and has chosen to inline into.  */
unsigned give_thunks_scopes();

/* Round a pass that may merge blocks with equal code.  The witness that is left would count for
   both, so it goes.  */
unsigned note_witnesses();
unsigned drop_merged_witnesses();

/* The innermost marker that SCOPE is or lies in, or null.  */
tree find_marker(tree scope, marker *found);

/* The marker of INSN if that is a witness, else null.  */
tree witness_marker(const rtx_insn *insn, marker *found);

/* The scope of the inlined call that SCOPE lies in, or null.  */
tree enclosing_call(tree scope);

/* Leaves the current function's instructions and scopes as they would be with no table.  */
void strip_markers();

#endif
