/* Finding the lines of a guide that do nothing.  */
#ifndef ARCPROF_TOOL_GUIDES_H
#define ARCPROF_TOOL_GUIDES_H

#include "profdb/profile/profile.h"
#include "profdb/store/manifest.h"

/* Each prints such lines of the guide at PATH on standard error, and returns how many there are. */
size_t report_lines_outside(const char *path, const struct profile *profile);
size_t report_unapplied_lines(const char *path, const struct manifest *manifest);

#endif
