/* Finding the text that a profile was taken from.  A line span counts as found only where its
   digest fits, so counts never land on other lines.  */
#ifndef ARCPROF_TOOL_VIEW_SOURCES_H
#define ARCPROF_TOOL_VIEW_SOURCES_H

#include "profdb/base/source-text.h"
#include "profdb/profile/line-spans.h"
#include "profdb/profile/record.h"

#include <splay-tree.h>

struct source_file {
    char *path; /* Absolute.  */
    struct source_text text;
    struct margin *margins; /* For each line, if the caller keeps them here; see margins.h.  */
};

struct sources {
    const char *root, *output;
    splay_tree files; /* By path.  */
    splay_tree named; /* By recorded path: the files that it may mean, as a struct writer.  */
    splay_tree below; /* By base name: the struct paths under the root.  Null until needed.  */
};

/* ROOT is the value of --source, and OUTPUT a file that must not be a source.  Each may be null. */
struct sources sources_under(const char *root, const char *output);
void sources_free(struct sources *sources);

#define SOURCE_OPTION                                                                              \
    {                                                                                              \
        "source", required_argument, NULL, 'S'                                                     \
    }
#define SOURCE_HELP "where to look for the sources, at any depth (default: here)\n"

struct place {
    struct source_file *file; /* Null if it was not found.  */
    uint32_t first;           /* The line span's line there.  */
    const char *problem;      /* Else: what to say of its source.  */
};

/* Whether TEXT is, as a whole, what the compiler read.  */
bool is_file_of(const struct line_span *span, const struct source_text *text);

struct place sources_locate(struct sources *sources, const struct line_span *span);

/* Of the record's own line span, the first of SPANS.  */
struct place sources_locate_own(struct sources *sources, const struct line_spans *spans);

/* Where a LINE of that line span is now; 0 if that is not known.  */
uint32_t line_now(struct place place, const struct line_spans *spans, uint32_t line);

/* The functions for which a listing has no lines.  Starts zeroed.  */
struct lost_sources {
    size_t count;
    const struct record *heaviest;
    const char *problem;
};

void note_if_lost(struct lost_sources *lost, const struct record *record, struct place place);
void warn_of_lost_sources(const struct lost_sources *lost);

#endif
