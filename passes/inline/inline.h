/* Choosing the calls to inline past GCC's limits, and those to keep out of line.  */
#ifndef ARCPROF_PASSES_INLINE_INLINE_H
#define ARCPROF_PASSES_INLINE_INLINE_H

#include "passes/cost-model.h"

/* Sizes are in instructions.  */
struct call_facts {
    uint64_t count, caller_count; /* How often the call runs, and its caller is entered.  */
    double saving;                /* Instructions, each time.  */
    double growth;                /* Of the program.  */
    double callee_size, caller_size;
    bool brings_protector; /* Inlining it would give the caller a stack protector.  */
};

/* How much a unit of this size, or a program under -flto, may grow by inlining.  */
double inline_budget(double size);

/* The one limit that holds for a guide too.  */
bool inline_fits_caller(const struct call_facts *call);

/* Fills ESTIMATE, but for its index.  Returns null if the call is worth inlining, else why not.  */
const char *inline_refusal(const struct call_facts *call, uint64_t effective_weight,
                           struct cost_benefit *estimate);

/* Whether the call is so rare that its callee would only bloat a hot caller.  */
bool inline_is_cold_call(const struct call_facts *call, uint64_t effective_weight);

/* Whether the caller would spend more on a stack protector than it saves on the call.  */
bool inline_costs_protector(const struct call_facts *call, uint64_t effective_weight);

#endif
