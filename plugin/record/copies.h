/* The copies of source functions in the current function, and where each of their lines is
   counted.  */
#ifndef ARCPROF_PLUGIN_RECORD_COPIES_H
#define ARCPROF_PLUGIN_RECORD_COPIES_H

#include "plugin/record/flow.h"
#include "plugin/record/source-graph.h"

extern "C" {
#include "profdb/graph/graph.h"
#include "profdb/profile/line-spans.h"
}

/* Whether CALL, the scope of an inlined call or null, is of a function in a system header.  */
static inline bool is_system_call(tree call)
{
    return call && DECL_IN_SYSTEM_HEADER(block_ultimate_origin(call));
}

/* A place in the graph whose count is known: a part of a block, or with MARK_JUMP an arc.  */
struct counted_point {
    mark_kind kind;
    uint32_t index;

    bool operator==(const counted_point &other) const
    {
        return kind == other.kind && index == other.index;
    }
};

/* Calls ACT with each statement that a reader of the source would see, and its point.  */
void for_each_counted_statement(const struct graph &graph, const flow_map &map,
                                const std::function<void(gimple *, counted_point)> &act);
/* The same for the locations that only an arc has.  */
void for_each_counted_jump(const flow_map &map,
                           const std::function<void(location_t, counted_point)> &act);

struct step_count {
    enum {
        UNKNOWN, /* It may run, but left no code.  */
        KNOWN,   /* It runs whenever one of the points does.  */
        DEAD
    } state = UNKNOWN;
    std::vector<counted_point> points;
};

/* The function's own text, or that of a call which early inlining replaced.  */
struct function_copy {
    tree scope;                /* Null for the first, and for one that left no code.  */
    const source_graph *graph; /* May be null.  */
    /* The nearest that is not of a system header, and the call there that led here.  */
    uint32_t caller;
    location_t call;
    std::vector<step_count> steps; /* Of the graph; none if the function is not optimised.  */

    bool is_entry_known() const
    {
        return !steps.empty() && steps[0].state == step_count::KNOWN;
    }
};

/* Callers first.  INLINED is from find_inlined_calls.  */
std::vector<function_copy> find_copies(const struct graph &graph, const flow_map &map,
                                       const std::vector<std::pair<tree, uint32_t>> &inlined);

#endif
