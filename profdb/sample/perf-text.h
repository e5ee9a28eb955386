/* Reading what "perf script" prints, with its default fields or any others that include ip.  */
#ifndef ARCPROF_SAMPLE_PERF_TEXT_H
#define ARCPROF_SAMPLE_PERF_TEXT_H

#include "profdb/sample/recording.h"

#include <stdio.h>

/* What a binary recording starts with.  */
#define PERF_DATA_MAGIC "PERFILE2"

struct perf_text {
    struct recording *recording; /* With the modules that are sought.  */
    const char *name;            /* For messages.  */
    splay_tree files;            /* The module of each path met, or null.  */
    uint64_t unread_lines;       /* Those that made no sense.  */
    uint64_t other_events;       /* Samples of what says nothing of counts, such as misses.  */
    char *other_event;           /* The first of those.  */
    uint64_t unnamed_events, nameless_frames;
    char *refusal; /* Why none of it can be used, or null.  */
    bool has_mappings;
    char last_event[128];
    double last_event_instructions;
};

void perf_text_init(struct perf_text *text, struct recording *recording, const char *name);
void perf_text_free(struct perf_text *text);

/* Reads what "perf buildid-list" prints.  That comes first, if at all.  */
void perf_text_read_build_ids(struct perf_text *text, FILE *input);

bool perf_text_read(struct perf_text *text, FILE *input, char **error);

#endif
