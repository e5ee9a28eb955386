/* The source lines of a record's blocks.  */
#ifndef ARCPROF_LINES_H
#define ARCPROF_LINES_H

#include "plugin/flow.h"

/* Gives RECORD, that of the current function, its passages.  */
void describe_lines(struct record *record, const flow_map &map);

#endif
