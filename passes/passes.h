/* The entry points of the optimising passes, for the pass table.  Those that return bool say
   whether GCC's own pass is to be overruled for the current function.  */
#ifndef ARCPROF_PASSES_H
#define ARCPROF_PASSES_H

#include "passes/legality.h"
#include "plugin/guided.h"
#include "plugin/use.h"

/* specialize-gcc.cc and clone-gcc.cc */
struct clone_plan {
    cgraph_node *node;
    std::vector<fixed_parameter> fixed;
    double share;         /* Of the calls that reach its guard.  */
    std::string evidence; /* For -fopt-info.  */
};

std::vector<clone_plan> plan_clones(trained_unit &unit);
bool passes_same_values(const gcall *call, const clone_plan &plan);
void make_clones(const std::vector<clone_plan> &plans);

/* promote-gcc.cc */
void promote_values(trained_unit &unit);

/* inline-gcc.cc */
unsigned shield_fragile_callees();
unsigned keep_calls_out_of_line();
unsigned inline_hot_calls();

/* switch-gcc.cc */
unsigned test_dominant_cases();

/* select-gcc.cc */
unsigned select_early();
unsigned select_late();

/* registers-gcc.cc */
unsigned prepare_allocation();
unsigned finish_allocation();

/* dispatch-gcc.cc */
unsigned thread_dispatches();

/* superblock-gcc.cc */
bool forms_superblocks();
unsigned form_superblocks();

/* layout-gcc.cc */
bool lays_out_blocks();
unsigned lay_out_blocks();

/* split-gcc.cc */
bool splits_function();
bool has_one_section();
unsigned hide_cold_blocks();

/* align-gcc.cc */
bool leaves_function_unaligned();
unsigned hide_blocks_not_to_align();

/* order-gcc.cc */
unsigned rank_functions_for_link();
unsigned place_function();
void register_section_hook();

/* call-profile-gcc.cc */
void start_call_profile(const trained_unit &unit);
void note_calls_for_lld();

static inline profile_probability probability_of(double share)
{
    return profile_probability::from_reg_br_prob_base(MAX(0, MIN(share, 1)) * REG_BR_PROB_BASE)
        .adjusted();
}

#endif
