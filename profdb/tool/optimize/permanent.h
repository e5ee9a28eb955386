/* What to add to a project so that its own build uses the profile.  */
#ifndef ARCPROF_TOOL_OPTIMIZE_PERMANENT_H
#define ARCPROF_TOOL_OPTIMIZE_PERMANENT_H

/* BUILD is its command.  */
void print_permanent_lines(const char *profile, const char *build);

#endif
