/* What the plugin and the tool share of the block table's layout (doc/format-sections.md).  */
#ifndef ARCPROF_TABLE_FORMAT_H
#define ARCPROF_TABLE_FORMAT_H

#include <stdint.h>

/* Named as debugging information, which linkers keep under --gc-sections without keeping the code
   that it names, and which strip and objcopy know how to put apart.  */
#define RANGES_SECTION ".debug_arcprof_ranges"
#define SCOPES_SECTION ".debug_arcprof_scopes"
#define GRAPHS_SECTION ".debug_arcprof_graphs"

enum {
    TABLE_VERSION = 1,
    /* In place of the version: a part with the base and scopes of the one before.  */
    SAME_SECTION = 0
};

/* Below the size, in a range's first number.  */
enum range_flags {
    RANGE_STARTS = 1, /* It starts a stretch: code that runs from top to bottom.  */
    RANGE_COUNTS = 2, /* Each run of its stretch is one execution of its block.  */
    RANGE_FLAG_BITS = 2
};

/* Below the step from the previous block, in its second.  */
enum step_flags {
    STEP_SCOPE = 1,
    STEP_LINE = 2,
    STEP_FLAG_BITS = 2
};

/* A difference as a number that is small if the difference is, either way.  */
static inline uint64_t step_between(uint32_t from, uint32_t to)
{
    return to >= from ? 2 * (uint64_t)(to - from) : 2 * (uint64_t)(from - to) - 1;
}

static inline uint32_t take_step(uint32_t from, uint64_t step)
{
    return (uint32_t)(step % 2 ? from - (step + 1) / 2 : from + step / 2);
}

#endif
