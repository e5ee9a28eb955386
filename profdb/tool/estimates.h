/* What sample and import share: from binaries to a recording, and from that to the database.  */
#ifndef ARCPROF_TOOL_ESTIMATES_H
#define ARCPROF_TOOL_ESTIMATES_H

#include "profdb/sample/recording.h"

/* These end the program if they fail.  */

/* PARTS is as for binary_open.  */
void add_binary(struct recording *recording, const char *path, unsigned parts);

/* Before any time is spent on samples.  */
void check_output(const char *path);

/* Adds the recording's counts to the database at PATH, and says how the samples fell.  SOURCE says
   where they came from; ADVICE, what to do if none fell in a module.  */
void save_estimates(struct recording *recording, const char *path, const char *source,
                    const char *advice);

#endif
