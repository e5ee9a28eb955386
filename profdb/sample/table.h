/* A binary's block table (doc/format-sections.md), decoded.  */
#ifndef ARCPROF_SAMPLE_TABLE_H
#define ARCPROF_SAMPLE_TABLE_H

#include "profdb/base/bytes.h"
#include "profdb/profile/record.h"

/* A function of the binary, or a call that was inlined into one.  */
struct scope {
    const char *name, *file; /* Of the function, or of the one called.  */
    const char *unit;        /* The source file that was being compiled.  */
    uint32_t caller;         /* A scope, or GRAPH_NONE.  */
    uint32_t call_line, usual_line;
    uint32_t owner;  /* The scope, from this one outwards, whose record has its blocks.  */
    uint32_t record; /* That record, or GRAPH_NONE.  */
};

/* Code that came from one block.  */
struct range {
    uint64_t start;
    uint32_t size;
    uint32_t scope, block, line; /* The block is GRAPH_NONE if the scope has no record.  */
    uint32_t flags;              /* enum range_flags.  */
};

/* Code that is entered only at its top, and runs to its bottom.  */
struct machine_block {
    uint64_t start, end;
    uint32_t first_range, n_ranges;
    uint32_t function; /* The outermost scope.  */
    bool is_first;     /* Of the function, or of its cold part.  */
};

/* An estimate.  The branch that ends it takes the time of one more.  */
static inline double instructions_of(const struct machine_block *machine_block)
{
    const double bytes_per_instruction = 4;
    return (double)(machine_block->end - machine_block->start) / bytes_per_instruction + 1;
}

struct table {
    uint32_t n_records, n_ranges, n_machine_blocks, n_strings;
    struct record *records; /* By ascending record_id, with the compiler's estimates.  */
    struct scope *scopes;
    struct range *ranges;
    struct machine_block *machine_blocks; /* By ascending address, and disjoint.  */
    char **strings;
};

struct table_sections {
    struct reader graphs, shared, scopes, ranges;
    unsigned address_size;
    uint64_t code_start, code_end; /* Ranges outside these are of code that the linker dropped.  */
};

/* Returns null, or what is wrong with the sections.  Free TABLE either way.  */
const char *table_decode(struct table *table, struct table_sections sections);
void table_free(struct table *table);

/* That of its first range, or GRAPH_NONE.  */
static inline uint32_t table_record_of(const struct table *table,
                                       const struct machine_block *machine_block)
{
    return table->scopes[table->ranges[machine_block->first_range].scope].record;
}

/* Null if the table does not cover ADDRESS.  */
const struct machine_block *table_machine_block_at(const struct table *table, uint64_t address);
const struct range *table_range_at(const struct table *table,
                                   const struct machine_block *machine_block, uint64_t address);

#endif
