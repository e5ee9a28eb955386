/* Timing two builds of which the workspace has copies.  */
#ifndef ARCPROF_TOOL_OPTIMIZE_TIMING_H
#define ARCPROF_TOOL_OPTIMIZE_TIMING_H

#include "profdb/store/folder.h"
#include "profdb/tool/optimize/workspace.h"

/* Fewer give no interval.  */
enum {
    FEWEST_ROUNDS = 6
};

struct timing {
    const struct workspace *workspace;
    const char *command;
    struct paths products; /* Those that take turns.  */
    size_t rounds;
};

enum verdict {
    UNKNOWN_NOISE,
    FASTER,
    WITHIN_NOISE,
    SLOWER
};

/* From one build to another.  */
struct change {
    double seconds[2], code_bytes[2];
    double percent, least_percent, most_percent; /* Of time.  */
    enum verdict verdict;
};

/* Leaves the optimised build in place.  Returns false if the command failed.  */
bool time_builds(const struct timing *timing, const char *from, const char *to,
                 struct change *change);

/* Ends a line with the change in time, and its interval.  */
void print_time_change(const struct timing *timing, const struct change *change);

#endif
