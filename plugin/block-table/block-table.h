/* The block table (doc/format-sections.md), by which a binary alone turns samples into records. */
#ifndef ARCPROF_PLUGIN_BLOCK_TABLE_BLOCK_TABLE_H
#define ARCPROF_PLUGIN_BLOCK_TABLE_BLOCK_TABLE_H

#include "plugin/base/arguments.h"
#include "plugin/record/unit.h"

static inline bool wants_block_table()
{
    return arguments.block_table;
}

/* graphs.cc: emits the unit's records and marks their blocks, before anything changes them
   or gives them counts.  */
void start_block_table(const unit &unit);

/* ranges.cc: the passes round the one that writes a function's assembly.  */
unsigned label_ranges();
unsigned emit_ranges();
void register_table_callbacks();

#endif
