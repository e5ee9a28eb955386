/* The source lines of a record's blocks.  */
#ifndef ARCPROF_PLUGIN_RECORD_LINES_H
#define ARCPROF_PLUGIN_RECORD_LINES_H

#include "plugin/record/flow.h"

extern "C" {
#include "profdb/profile/record.h"
}

/* Gives RECORD, that of the current function, its line spans.  DIGEST is the unit's.  */
void describe_lines(struct record *record, const flow_map &map, uint64_t digest);

#endif
