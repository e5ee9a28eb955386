/* What may be copied, moved, guarded, split off, cloned or inlined.  Every pass asks here, and
   decides for itself only what pays.  An *obstacle* is the reason for a refusal, or null.  */
#ifndef ARCPROF_PLUGIN_LEGALITY_LEGALITY_H
#define ARCPROF_PLUGIN_LEGALITY_LEGALITY_H

#include "plugin/base/gcc.h"

/* A block of GIMPLE or of RTL.  */
const char *obstacle_to_copying(basic_block bb);
/* A block of RTL that may end in an indirect jump, once no pass will redirect an edge.  */
bool can_copy_dispatch(basic_block bb);
/* Whether code from two trips round one of the current function's loops may stand in a row.  */
bool can_join_trips();
/* Whether a block may be put on this edge.  */
bool can_redirect(edge e);

/* Whether STMT is harmless where it would not have run, once its arithmetic wraps.  */
bool can_speculate(gassign *stmt);
/* Whether OPERAND may be read on every path.  */
bool can_use_anywhere(tree operand);
/* Whether a conditional move may take the place of TEST.  */
bool can_remove_branch(const gcond *test);

/* Whether STMT may be put behind a test, beside a faster form of itself.  */
bool can_guard(gimple *stmt);
/* The same for a direct call, beside a call of another name of its callee.  It may throw.  */
bool can_guard_call(gcall *call);

/* These are of the current function.  */
/* A new call could spoil one that is set for an asm statement.  */
bool has_register_variables();
/* Whether it may call memcpy or memset where at -O2 it does not.  */
bool can_add_library_calls();
/* Whether it may do their work itself, by loads and stores of any alignment.  */
bool can_access_in_pieces();
const char *obstacle_to_splitting();
const char *obstacle_to_cloning();
bool can_share_save_slots();

/* From the IPA passes: whether NODE may have a copy with the same parameters, to which its very
   first instruction jumps.  */
bool can_have_private_version(cgraph_node *node);

const char *obstacle_to_inlining(cgraph_edge *call);

/* The pass that makes asm goto safe for GCC to expand.  */
unsigned isolate_asm_gotos();
/* Steers -fgcse-after-reload, which use= turns on.  */
bool removes_loads_after_reload(bool would_run, bool);
/* Steers the RTL pass of -fgcse.  */
bool removes_partial_redundancies(bool would_run, bool);

static inline bool may_overflow(tree_code code)
{
    return code == PLUS_EXPR || code == MINUS_EXPR || code == MULT_EXPR || code == NEGATE_EXPR ||
           code == POINTER_PLUS_EXPR || code == POINTER_DIFF_EXPR;
}

#endif
