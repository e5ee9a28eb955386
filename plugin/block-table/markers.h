/* Following each block of a record through optimisation, without changing the code.  */
#ifndef ARCPROF_PLUGIN_BLOCK_TABLE_MARKERS_H
#define ARCPROF_PLUGIN_BLOCK_TABLE_MARKERS_H

#include "plugin/record/flow.h"

extern "C" {
#include "profdb/profile/record.h"
}

struct marker {
    uint64_t record; /* record_id.  */
    uint32_t block, line;
    uint32_t depth; /* How many inlined calls lie between it and the record's own function.  */
};

/* Lets the current function carry pseudo-probes, be they its own or those of callees.  */
void admit_pseudo_probes();

/* Marks the statements of the current function, and gives each block a pseudo-probe.  */
void mark_blocks(const struct record &record, const flow_map &map);

/* For the thunks and wrappers that GCC made, and has chosen to inline into.  */
unsigned give_thunks_scopes();

/* Round a pass that may merge blocks with equal code.  The pseudo-probe that is left would count
   for both, so it goes.  */
unsigned note_pseudo_probes();
unsigned drop_merged_pseudo_probes();

/* Jump threading copies a path, and a copy may empty and go.  The pseudo-probes that are left of
   that marker count only the rest of its executions, which may be none.  */
void watch_pseudo_probes();
bool has_all_pseudo_probes(tree scope);

/* The innermost marker that SCOPE is or lies in, or null.  */
tree find_marker(tree scope, marker *found);

/* The marker of INSN if that is a pseudo-probe, else null.  */
tree pseudo_probe_marker(const rtx_insn *insn, marker *found);

/* Leaves the current function's instructions and scopes as they would be with no table.  */
void strip_markers();

#endif
