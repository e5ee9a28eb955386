/* Each function's flow graph as it was written, before any optimisation: enough to tell which of
   its lines run as often as which.  */
#ifndef ARCPROF_PLUGIN_RECORD_SOURCE_GRAPH_H
#define ARCPROF_PLUGIN_RECORD_SOURCE_GRAPH_H

#include "plugin/base/gcc.h"

const uint32_t no_step = UINT32_MAX;

/* How often a step runs, against its bound.  */
enum step_relation {
    STEP_AT_MOST,
    STEP_EQUAL_IF_CALLS_RETURN,
    STEP_EQUAL
};

/* A run of statements from one line in one block, or a jump that has a line.  */
struct source_step {
    location_t location;
    uint32_t dominator; /* The nearest; no_step for the first.  */
    uint32_t bound;     /* The nearest dominator that runs at least as often, or no_step.  */
    step_relation relation;
    uint32_t n_ways; /* Out of it.  */
    bool is_arm;     /* It is one of its dominator's ways, and is entered by no other.  */
    /* What it dominates would not vanish unless it could not run.  */
    bool is_substantial;
    std::vector<uint32_t> predecessors;
};

struct source_call {
    location_t location;
    unsigned callee; /* The DECL_UID of its origin.  */
};

struct source_graph {
    std::string name; /* As the source has it, with any class but no arguments.  */
    uint64_t name_hash;
    location_t declaration, end;
    std::vector<source_step> steps; /* Dominators first.  The first is the declaration.  */
    std::map<location_t, uint32_t> step_numbers;
    std::vector<source_call> calls;

    /* The step of the statements at LOCATION; no_step if there is none, or no single one.  */
    uint32_t step_at(location_t location) const;
};

static inline bool may_not_return(gimple *stmt)
{
    return is_gimple_call(stmt) && !gimple_call_internal_p(stmt) && gimple_has_side_effects(stmt);
}

/* Of the function with this DECL_UID, or of its origin; or null.  */
const source_graph *source_graph_of(unsigned uid);

/* The pass that notes the current function's.  */
unsigned note_source_graph();

#endif
