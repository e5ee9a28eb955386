/* Keeping each frame near the size that it has with no profile.  Any function may be on the stack a
   million times, through a pointer or another unit, so one bound holds for all.  */
#ifndef ARCPROF_PLUGIN_LEGALITY_FRAMES_H
#define ARCPROF_PLUGIN_LEGALITY_FRAMES_H

#include "plugin/base/gcc.h"

/* What each copy of STMT adds to the frame: a result that no register holds, or the operands of a
   shuffle that the target has no instruction for.  */
HOST_WIDE_INT vector_bytes_in_frame(gimple *stmt);

/* Notes what the inliners need to know of the current function, where LTO carries it to the link.
 */
void note_frame();

/* Whether it makes a tail call with arguments on the stack.  They go where its own were, so a clone
   or a part that had fewer would make a real call.  */
bool needs_its_parameters(tree decl);

/* Whether CALL is the only one that its caller makes, and the only use of its callee.  */
bool is_link_of_chain(cgraph_edge *call);

/* Whether the current function's variables take more stack than may be spent twice.  Before the IPA
 * passes.  */
bool has_large_frame();
/* Whether a call at the current function's entry, with its own arguments, is sure to be a jump. */
bool can_jump_to_clone();

/* GCC's inliner is bolder with counts.  The first of these takes from it the calls that it might
   inline only for that, if the callee has a large frame or is fragile.  The second opens them again
   for our inliner, which can judge them by what has been inlined by then.  */
void hold_back_unusual_inlining();
void release_held_calls();

/* Whether -fstack-protector-strong would guard CALL's caller only if the callee were inlined.  */
bool brings_stack_protector(cgraph_edge *call);

/* For our inliner.  */
class frame_limits
{
  public:
    frame_limits();
    const char *obstacle_to_inlining(cgraph_edge *call) const;

  private:
    /* Each function that is seen to call itself, with its size as GCC's inliner left it.  */
    std::map<const cgraph_node *, int> m_recursive;
};

#endif
