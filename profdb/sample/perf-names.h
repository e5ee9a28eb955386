/* Which of perf's events, and which filters of its branch stacks, measure execution.  */
#ifndef ARCPROF_SAMPLE_PERF_NAMES_H
#define ARCPROF_SAMPLE_PERF_NAMES_H

#include <stdbool.h>

/* The instructions that one occurrence of EVENT stands for, or 0 if it does not follow them.  */
double instructions_per_event(const char *event);

/* Of a branch_sample_type, such as "USER|ANY_CALL", which a comma or the line ends.  */
bool keeps_every_branch(const char *filter);

#endif
