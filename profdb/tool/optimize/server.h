/* Starting and stopping the user's server.  */
#ifndef ARCPROF_TOOL_OPTIMIZE_SERVER_H
#define ARCPROF_TOOL_OPTIMIZE_SERVER_H

#include "profdb/tool/optimize/workspace.h"

#include <sys/types.h>

#define PORT_VARIABLE "ARCPROF_PORT"

struct server {
    const char *start, *ready, *stop; /* Commands, or null.  */
    pid_t supervisor;                 /* While it runs.  */
    double seconds;                   /* Of CPU time, in all of its processes, once stopped.  */
};

/* Each does nothing if there is no server, and returns false after saying what failed.  Call the
   second even if the first fails.  */
bool start_server(const struct workspace *workspace, struct server *server);
bool stop_server(const struct workspace *workspace, struct server *server);

#endif
