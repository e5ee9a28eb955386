/* Saying what became of each call that ran.  */
#ifndef ARCPROF_PASSES_INLINE_REMARKS_GCC_H
#define ARCPROF_PASSES_INLINE_REMARKS_GCC_H

#include "plugin/base/gcc.h"

/* "'callee' into 'caller'".  */
std::string describe_inlining(const cgraph_edge *call);

void note_call_kept_out(const cgraph_edge *call, const char *reason);

/* Straight after GCC's inliner.  */
void explain_calls_inlined_by_gcc();

/* After all inlining.  REFUSAL is asked about a call that could have been inlined.  */
void explain_calls_left(const std::function<const char *(cgraph_edge *)> &refusal);

#endif
