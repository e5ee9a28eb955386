/* What to add to a project so that its own build uses the profile.  */
#ifndef ARCPROF_TOOL_OPTIMIZE_PERMANENT_H
#define ARCPROF_TOOL_OPTIMIZE_PERMANENT_H

/* BUILD is its command.  EXCLUDED, the files that the profile leaves out, may be null.  */
void print_permanent_lines(const char *profile, const char *build, const char *excluded);

#endif
