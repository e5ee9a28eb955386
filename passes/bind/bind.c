/* A private version saves the guards that its function runs, and those at the entries of the
   versions that it calls.  It costs a guard at its own entry for the callers that have not made the
   test, and the text of the original, which stays for them to fall back on.

   So one function's choice depends on its neighbours'.  All start with a version, and those whose
   version does not pay lose it, until none does.  */
#include "passes/bind/bind.h"

#include "passes/cost-model.h"

#include <libiberty.h>
#include <stdlib.h>

/* Instructions: of the way through the PLT, and of all that GCC must assume of an unknown callee.
 */
static const double binding_saving = 6;
/* Instructions: a test, and the registers and values that its other arm spoils.  */
static const double guard_cost = 4;
/* Instructions: a test and a jump.  A direct caller also loses the chance to inline.  */
static const double entry_cost = 3, unguarded_call_cost = 6;
/* Instructions of text: the test and the second call.  */
static const double guard_size = 7;
/* Of an instruction in hot text, for one that is never fetched.  */
static const double cold_text = 0.25;

bool guard_pays(uint64_t count, uint64_t effective_weight)
{
    return is_profitable(
        &(struct cost_benefit){binding_saving * (double)count, cold_text * guard_size, 0},
        effective_weight);
}

static void add_up_savings(double *savings, const struct bind_function *functions,
                           size_t n_functions, const struct bind_call *calls, size_t n_calls)
{
    for (size_t f = 0; f < n_functions; f++)
        savings[f] = guard_cost * functions[f].guards_run - entry_cost * functions[f].entries;
    for (const struct bind_call *call = calls; call < calls + n_calls; call++) {
        bool knows = call->is_guarded || functions[call->caller].gets_version;
        savings[call->callee] += (entry_cost - (knows ? 0 : unguarded_call_cost)) * call->count;
        if (!call->is_guarded && call->caller != call->callee &&
            functions[call->callee].gets_version)
            savings[call->caller] += unguarded_call_cost * call->count;
    }
}

/* Without this, functions that only call each other would keep their versions.  */
static void keep_those_that_reach_guards(struct bind_function *functions, size_t n_functions,
                                         const struct bind_call *calls, size_t n_calls)
{
    bool *reaches = XNEWVEC(bool, n_functions);
    for (size_t f = 0; f < n_functions; f++)
        reaches[f] = functions[f].gets_version && functions[f].n_guards;
    for (bool changed = true; changed;) {
        changed = false;
        for (const struct bind_call *call = calls; call < calls + n_calls; call++)
            if (!call->is_guarded && reaches[call->callee] && !reaches[call->caller] &&
                functions[call->caller].gets_version)
                changed = reaches[call->caller] = true;
    }
    for (size_t f = 0; f < n_functions; f++)
        functions[f].gets_version = reaches[f];
    free(reaches);
}

void choose_versions(struct bind_function *functions, size_t n_functions,
                     const struct bind_call *calls, size_t n_calls, uint64_t effective_weight)
{
    double *savings = XNEWVEC(double, n_functions);
    for (bool changed = true; changed;) {
        changed = false;
        keep_those_that_reach_guards(functions, n_functions, calls, n_calls);
        add_up_savings(savings, functions, n_functions, calls, n_calls);
        for (size_t f = 0; f < n_functions; f++) {
            struct cost_benefit version = {
                savings[f],
                cold_text * (functions[f].size - 2 * guard_size * functions[f].n_guards), f};
            if (functions[f].gets_version && !is_profitable(&version, effective_weight)) {
                functions[f].gets_version = false;
                changed = true;
            }
        }
    }
    free(savings);
}
