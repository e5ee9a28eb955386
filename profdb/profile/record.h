/* A record: one body of one function, with its graph and its counts.  */
#ifndef ARCPROF_PROFILE_RECORD_H
#define ARCPROF_PROFILE_RECORD_H

#include "profdb/graph/graph.h"
#include "profdb/profile/values.h"

/* What a function says, before any optimisation.  It decides whether a profile is stale.
   Names are kept apart from the shape so that a rename can be told from an edit.  */
struct source {
    uint64_t shape;
    uint32_t n_callees;
    uint64_t *callees; /* name_hash of each function named, in order of first mention.  */
};

/* A function whose code early inlining put into the record's graph.  */
struct inlinee {
    uint64_t name; /* name_hash.  */
    struct source source;
    uint32_t n_blocks;
    uint32_t *blocks; /* Those that hold some of its code, ascending.  */
};

/* A direct call.  */
struct call {
    uint32_t block;
    uint64_t callee; /* function_identity.  */
};

/* What a compiler could do with the function.  */
enum trait {
    TRAIT_INLINABLE = 1,
    TRAIT_CLONABLE = 2,
    TRAIT_INTERNAL = 4 /* Its name is not public.  */
};

enum {
    SKETCH_SIZE = 16
};

/* A MinHash of the names that a unit defines.  The share of bytes in which two sketches agree
   estimates the share of names that the units have in common.  */
struct sketch {
    uint8_t bytes[SKETCH_SIZE];
};

/* Hashes of what a function refers to, where its shape cannot tell one from another: virtual
   methods, variables in a namespace or class, and types at run time.  Both are 0 if it has none. */
struct referents {
    uint32_t names;  /* A rename changes only this.  */
    uint32_t places; /* Of their declarations.  An edit elsewhere changes only this.  */
};

enum record_flags {
    /* Flow inference repaired frames that were cut off, or chose among arcs with no counter.  */
    RECORD_REPAIRED = 1,
    /* Some of the counts are estimates from samples, so a zero does not mean "never".  */
    RECORD_ESTIMATED = 2,
    /* Branch stacks or bursts followed its branches, so the estimates are more than its time.  */
    RECORD_FOLLOWED = 4
};

/* In place of a unit's digest, which is odd, this marks a "late" record: one of a function as it
   was optimised, from a refining round.  */
enum {
    LATE_UNIT = 2
};

struct record {
    /* Records are summed if and only if name, unit and checksum agree.  */
    char *name;        /* The assembler name.  */
    uint64_t unit;     /* For main and local functions, a digest of the unit's public names.  */
    uint64_t checksum; /* record_checksum.  */

    struct source source;
    struct graph graph;
    uint64_t samples; /* Those that fell in its code.  */
    /* A bit for each shared library that it was trained in.  Two libraries may have the same.  */
    uint64_t libraries;
    uint32_t flags; /* enum record_flags.  */
    uint32_t n_inlinees;
    struct inlinee *inlinees; /* By ascending name.  */
    struct value_sites sites;

    /* Where and how the function was seen.  Records are summed even if these differ.  */
    uint64_t anchor; /* If it has a unit: the name_hash of a public function there, or 0.  */
    char *file;
    uint32_t line;
    struct sketch sketch;
    uint32_t n_counters;
    uint32_t text;              /* A hash of its unit's files, or 0.  */
    uint32_t passed;            /* A hash of the constants that the source's shape leaves out.  */
    struct referents referents; /* With those of its inlinees.  */
    uint32_t traits;            /* enum trait.  */
    uint32_t bytes; /* In a late record: the size of the machine code, less its cold part.  */
    uint32_t n_calls;
    uint32_t spans_size;
    struct call *calls;
    uint8_t *spans; /* See line-spans.h.  */
};

uint64_t name_hash(const char *name);

/* How calls and values name a function.  It outlasts edits of the function's body.  */
uint64_t function_identity(const char *name, uint64_t unit);

/* A hash of the source, the graph and the inlinees' sources.  */
uint64_t record_checksum(const struct record *record);

/* A hash of the name, the unit and the checksum.  */
uint64_t record_id(const struct record *record);

/* A hash of the name and of the file's base name.  It outlasts edits.  */
uint64_t record_place(const struct record *record);

/* The canonical order: by name, unit and checksum.  */
int record_compare(const struct record *a, const struct record *b);

static inline bool record_is_late(const struct record *record)
{
    return record->unit == LATE_UNIT;
}

static inline uint64_t record_entry_count(const struct record *record)
{
    return record->graph.arcs[0].count;
}

static inline bool record_never_ran(const struct record *record)
{
    return graph_weight(&record->graph) == 0 && !(record->flags & RECORD_ESTIMATED);
}

void record_scale(struct record *record, uint64_t factor);

/* Adds the counts of ADDEND, an equal of SUM in the canonical order, and frees it.  The result
   does not depend on the order or the grouping of such additions.  */
void record_absorb(struct record *sum, struct record *addend);

void mark_as_one_library(struct record *records, size_t count);

void record_free(struct record *record);

void source_copy(struct source *copy, const struct source *source);

/* MINIMA holds the state between calls, and starts as UINT64_MAX throughout.  */
void sketch_add(struct sketch *sketch, uint64_t minima[SKETCH_SIZE], uint64_t name);
unsigned sketch_agreement(const struct sketch *a, const struct sketch *b);
bool sketch_is_empty(const struct sketch *sketch);

#endif
