/* Which lines of source a record's blocks came from (doc/format-records.md).  Only people need
   this, so a record keeps it as bytes.  */
#ifndef ARCPROF_PROFILE_LINE_SPANS_H
#define ARCPROF_PROFILE_LINE_SPANS_H

#include "profdb/profile/record.h"

enum mark_kind {
    MARK_STATEMENT, /* Of a block, up to its first call that may not return.  */
    MARK_TEST,      /* That which ends a block.  */
    MARK_JUMP,      /* Along an arc.  */
    MARK_SITE,      /* The index is the low half of its key.  */
    MARK_WITHIN,    /* A block with code of the line that does not tell how often it ran.  */
    MARK_AMID_CALLS,
    MARK_AFTER_CALLS,
    /* The line has no code in the block, but runs whenever that starts, or ends.  */
    MARK_AS_STATEMENT,
    MARK_AS_AFTER_CALLS,
    MARK_IF_CALLS_RETURN, /* Whenever it starts, if the function's calls all return.  */
    MARK_UNKNOWN,         /* The line left no code, and no block tells how often it ran.  */
    N_MARK_KINDS
};

struct mark {
    uint32_t row; /* The line, less the line span's first.  */
    uint32_t kind, index;
};

/* Whether the line is one of those of the block that INDEX names.  */
static inline bool mark_has_code(const struct mark *mark)
{
    return mark->kind == MARK_STATEMENT ||
           (mark->kind >= MARK_WITHIN && mark->kind <= MARK_AFTER_CALLS);
}

/* The text of a function in one file.  Each inlined copy has its own.  */
struct line_span {
    const char *file;
    uint32_t first, n_lines;
    uint32_t digest, file_digest; /* source_text_digest: of these lines, and of all.  */
    uint32_t n_marks;
    struct mark *marks; /* By row.  */
    /* If it is an inlined copy, and starts at its declaration: the function's name without its
       arguments, and the low half of its name_hash.  Else null.  */
    const char *name;
    uint32_t name_hash;
};

enum call_kind {
    CALL_DIRECT,   /* The callee is the low half of its identity.  */
    CALL_INDIRECT, /* The callee is a signature.  */
    /* The callee is a line span, which is entered at a block or along an arc.  A call that was
       copied has several of these.  */
    CALL_INLINED,
    CALL_INLINED_ON_ARC,
    N_CALL_KINDS
};

struct call_mark {
    uint32_t span, row;
    uint32_t kind, index; /* That of a block or an arc.  */
    uint32_t callee;
};

/* The first is the function's own.  Format version 1 has nothing after the line spans.  */
struct line_spans {
    uint32_t count;
    struct line_span *items;
    /* A hash of the function's type, and of its place in a virtual table.  */
    uint32_t signature;
    uint32_t n_calls;
    struct call_mark *calls;
    /* The files other than the record's, and the names.  Not needed to store.  */
    uint32_t n_strings;
    char **strings;
};

/* Gives RECORD these line spans.  */
void line_spans_store(struct record *record, const struct line_spans *spans);

/* There are none if they are malformed.  */
struct line_spans line_spans_of(const struct record *record);
void line_spans_free(struct line_spans *spans);

#endif
