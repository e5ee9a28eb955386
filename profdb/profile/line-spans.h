/* Which lines of source a record's blocks came from (doc/format-records.md).  Only people need
   this, so a record keeps it as bytes.  */
#ifndef ARCPROF_PROFILE_LINE_SPANS_H
#define ARCPROF_PROFILE_LINE_SPANS_H

#include "profdb/profile/record.h"

enum mark_kind {
    MARK_STATEMENT, /* Of a block.  */
    MARK_TEST,      /* That which ends a block.  */
    MARK_JUMP,      /* Along an arc.  */
    MARK_SITE,      /* The index is the low half of its key.  */
    MARK_WITHIN,    /* A block of a call that was inlined here, which may loop.  */
    N_MARK_KINDS
};

struct mark {
    uint32_t row; /* The line, less the line span's first.  */
    uint32_t kind, index;
};

/* Whether the line is one of those of the block that INDEX names.  */
static inline bool mark_has_code(const struct mark *mark)
{
    return mark->kind == MARK_STATEMENT || mark->kind == MARK_WITHIN;
}

/* The text of a function in one file.  Each inlined copy has its own.  */
struct line_span {
    const char *file;
    uint32_t first, n_lines;
    uint32_t digest, file_digest; /* source_text_digest: of these lines, and of all.  */
    uint32_t n_marks;
    struct mark *marks; /* By row.  */
};

/* The first is the function's own.  */
struct line_spans {
    uint32_t count;
    struct line_span *items;
    uint32_t n_files;
    char **files; /* Those other than the record's.  */
};

/* Gives RECORD these line spans.  */
void line_spans_store(struct record *record, const struct line_span *items, uint32_t count);

/* There are none if they are malformed.  */
struct line_spans line_spans_of(const struct record *record);
void line_spans_free(struct line_spans *spans);

#endif
