/* Training and measuring a program, which may be a server that a client drives.  */
#ifndef ARCPROF_TOOL_OPTIMIZE_WORKLOAD_H
#define ARCPROF_TOOL_OPTIMIZE_WORKLOAD_H

#include "profdb/tool/optimize/server.h"

enum metric {
    CLOCK_TIME,
    SERVER_TIME,
    PRINTED_COST, /* A figure that the command prints, and that should be low.  */
    PRINTED_RATE
};

struct workload {
    struct server server; /* Its commands are null if there is none.  */
    enum metric metric;
    const char *pattern; /* Of a printed figure.  */
};

/* Ends the program if PATTERN is bad.  */
void choose_figure(struct workload *workload, enum metric metric, const char *pattern);

/* Returns false, after saying why, if the command or the server failed.  */
bool measure(const struct workspace *workspace, struct workload *workload, const char *command,
             const char *progress, double *value);

#endif
