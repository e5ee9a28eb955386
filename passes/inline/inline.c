/* GCC limits a callee's size however hot the call is.  Here a call is judged by what it saves for
   the text that it adds, as in Chang, Mahlke, Chen and Hwu, "Profile-guided automatic inline
   expansion for C programs" (1992).  */
#include "passes/inline/inline.h"

/* Inlining may add this share of the size, and these instructions besides.  */
static const double budget_share = 0.3, budget_floor = 3000;
/* Instructions.  Compile time grows faster than a function does.  */
static const double greatest_caller = 12000;
/* Instructions.  A larger callee gains little by losing its call, and takes its caller's
   registers.  That matters less in a small caller: one that, with the callee, is no larger than
   the second limit.  */
static const double greatest_callee = 400, greatest_pair = 2500;
/* A call is rare if it runs less than once in this many entries of its caller.  */
static const uint64_t rare_entries = 50;
/* Instructions.  -O2 inlines a callee up to this size into any caller.  */
static const double small_callee = 30;
/* Instructions for each entry of the caller: the registers that it would save and restore for the
   sake of the rare path.  */
static const double prologue_cost = 4;
/* Instructions: to set and check a canary; and of a call, its return and its own canary.  */
static const double protector_cost = 7, protected_call_cost = 14;

double inline_budget(double size)
{
    return budget_floor + budget_share * size;
}

bool inline_fits_caller(const struct call_facts *call)
{
    return call->caller_size + call->callee_size <= greatest_caller;
}

const char *inline_refusal(const struct call_facts *call, uint64_t effective_weight,
                           struct cost_benefit *estimate)
{
    estimate->saving = (double)call->count * call->saving;
    estimate->growth = call->growth;
    if (!is_profitable(estimate, effective_weight))
        return "it does not run enough for its size";
    if (call->count < call->caller_count / rare_entries)
        return "its caller seldom makes it";
    if (inline_costs_protector(call, effective_weight))
        return "its caller would need a stack protector";
    if (call->callee_size > greatest_callee &&
        call->caller_size + call->callee_size > greatest_pair)
        return "the callee is too large";
    return inline_fits_caller(call) ? NULL : "the caller is too large";
}

bool inline_is_cold_call(const struct call_facts *call, uint64_t effective_weight)
{
    struct cost_benefit estimate = {(double)call->caller_count * prologue_cost, small_callee, 0};
    return call->count < call->caller_count / rare_entries && call->callee_size > small_callee &&
           is_profitable(&estimate, effective_weight);
}

bool inline_costs_protector(const struct call_facts *call, uint64_t effective_weight)
{
    struct cost_benefit keeping_out = {protector_cost * (double)call->caller_count -
                                           protected_call_cost * (double)call->count,
                                       1, 0};
    return call->brings_protector && is_profitable(&keeping_out, effective_weight);
}
