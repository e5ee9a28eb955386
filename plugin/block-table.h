/* The block table (doc/format-sections.md), by which a binary alone turns samples into records. */
#ifndef ARCPROF_BLOCK_TABLE_H
#define ARCPROF_BLOCK_TABLE_H

#include "plugin/unit.h"

/* table-graphs.cc: emits the unit's records and marks their blocks, before anything changes them
   or gives them counts.  */
void start_block_table(const unit &unit);

/* table-ranges.cc: the passes round the one that writes a function's assembly.  */
unsigned label_ranges();
unsigned emit_ranges();
void register_table_callbacks();

#endif
