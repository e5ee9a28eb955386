/* Choosing the calls to guard, and the functions to give a private version that needs no guards. */
#ifndef ARCPROF_PASSES_BIND_BIND_H
#define ARCPROF_PASSES_BIND_BIND_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

bool guard_pays(uint64_t count, uint64_t effective_weight);

struct bind_function {
    double size;       /* Instructions, with its guards.  */
    double entries;    /* By any way.  */
    double guards_run; /* In all of them.  */
    uint32_t n_guards;
    bool gets_version; /* Given as whether it may.  */
};

/* One that is sure to reach this definition of the callee.  */
struct bind_call {
    uint32_t caller, callee;
    double count;
    bool is_guarded;
};

void choose_versions(struct bind_function *functions, size_t n_functions,
                     const struct bind_call *calls, size_t n_calls, uint64_t effective_weight);

#endif
