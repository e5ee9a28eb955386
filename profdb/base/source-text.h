/* A source file as lines, with a digest of any run of them.  */
#ifndef ARCPROF_BASE_SOURCE_TEXT_H
#define ARCPROF_BASE_SOURCE_TEXT_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

struct source_text {
    uint32_t n_lines;
    char **lines;     /* From 1, without their ends.  */
    uint64_t *hashes; /* Of the lines up to each.  */
    char *bytes;
};

/* Free it even if this fails; it then has no lines.  */
bool source_text_read(struct source_text *text, const char *path, char **error);
void source_text_free(struct source_text *text);

/* Of N_LINES lines from FIRST, white space aside.  It is 0 if and only if the file lacks them.  */
uint32_t source_text_digest(const struct source_text *text, uint32_t first, uint32_t n_lines);

/* The line at which such lines are now: FIRST, or else their only place; or 0.  */
uint32_t source_text_find(const struct source_text *text, uint32_t first, uint32_t n_lines,
                          uint32_t digest);

static inline size_t byte_order_mark_size(const char *text)
{
    return strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}

#endif
