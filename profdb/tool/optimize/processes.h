/* Running the user's commands.  */
#ifndef ARCPROF_TOOL_OPTIMIZE_PROCESSES_H
#define ARCPROF_TOOL_OPTIMIZE_PROCESSES_H

#include "profdb/tool/optimize/workspace.h"

#include <sys/types.h>

/* Those that ask the program to stop.  They are passed on to the command that is running.  */
void catch_signals(void);

/* The signal that was caught, or 0.  */
int interruption(void);

/* Returns false if COMMAND failed, after showing its output; or was interrupted.  On a terminal, a
   count of the files compiled follows PROGRESS, unless that is null.  */
bool run_command(const struct workspace *workspace, const char *command, const char *progress,
                 double *seconds);

/* With our input and output.  Returns its status, as a shell would.  */
int run_in_foreground(char **words);

/* In a process group of its own, so that a signal can be passed to all of it.  */
pid_t start_shell(const char *command, const char *log);

/* The end of a command's log.  */
void show_output(const char *path);

double seconds_now(void);

#endif
