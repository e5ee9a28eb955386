/* What the plugin and the tool share of the block table's layout (doc/format-sections.md).  */
#ifndef ARCPROF_SAMPLE_TABLE_FORMAT_H
#define ARCPROF_SAMPLE_TABLE_FORMAT_H

#include "profdb/base/bytes.h"

/* Named as debugging information, which linkers keep under --gc-sections without keeping the code
   that it names, and which strip and objcopy know how to put apart.  */
#define RANGES_SECTION ".debug_arcprof_ranges"
#define SCOPES_SECTION ".debug_arcprof_scopes"
#define GRAPHS_SECTION ".debug_arcprof_graphs"
#define SHARED_SECTION ".debug_arcprof_shared"

enum {
    /* Version 1 is the same but for SHARED_SECTION, which its readers would pass over.  */
    TABLE_VERSION = 2,
    /* In place of the version: a part with the base and scopes of the one before.  */
    SAME_SECTION = 0
};

/* Below the size, in a range's first number.  */
enum range_flags {
    RANGE_STARTS = 1, /* It starts a machine block: code that runs from top to bottom.  */
    RANGE_COUNTS = 2, /* Each run of its machine block is one execution of its block.  */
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

/* An entry of SHARED_SECTION is a string, so it may hold no zero.  Each byte is stored plus one.
   What would not fit below ESCAPE is stored as ESCAPE and the rest.  */
enum {
    ESCAPE = 255
};

static inline void put_escaped(struct writer *writer, const uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        unsigned value = bytes[i] + 1u;
        if (value >= ESCAPE) {
            put_word(writer, ESCAPE, 1);
            value -= ESCAPE - 1;
        }
        put_word(writer, value, 1);
    }
    put_word(writer, 0, 1);
}

/* Appends the bytes of the next string to WRITER.  */
static inline void get_escaped(struct reader *reader, struct writer *writer)
{
    for (uint64_t value; (value = get_word(reader, 1)) != 0;)
        put_word(writer, (value == ESCAPE ? ESCAPE - 1 + get_word(reader, 1) : value) - 1, 1);
}

#endif
