/* Timing two builds of which the workspace has copies.  */
#ifndef ARCPROF_TOOL_OPTIMIZE_TIMING_H
#define ARCPROF_TOOL_OPTIMIZE_TIMING_H

#include "profdb/store/folder.h"
#include "profdb/tool/optimize/workload.h"
#include "profdb/tool/optimize/workspace.h"

/* Fewer give no interval.  */
enum {
    FEWEST_ROUNDS = 6
};

struct timing {
    const struct workspace *workspace;
    struct workload *workload;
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
    double values[2], code_bytes[2];
    double percent, least_percent, most_percent; /* Of the workload's metric.  */
    enum verdict verdict;
};

/* Leaves the optimised build in place.  Returns false if the command failed.  */
bool time_builds(const struct timing *timing, const char *from, const char *to,
                 struct change *change);

/* What a table calls the metric.  */
const char *metric_title(const struct timing *timing);

/* Ends a line with the change in it, and its interval.  */
void print_time_change(const struct timing *timing, const struct change *change);

#endif
