/* A guide file: decisions to specialise and inline, one to a line (doc/values.md).  */
#ifndef ARCPROF_STORE_GUIDE_H
#define ARCPROF_STORE_GUIDE_H

#include "profdb/base/names.h"

#include <stddef.h>
#include <stdint.h>

enum guide_action {
    GUIDE_SPECIALIZE,
    GUIDE_INLINE,
    GUIDE_NO_INLINE
};

struct guide_binding {
    char *parameter, *text;
    bool is_number, negative; /* If it is no number, it names a function.  */
    uint64_t magnitude;
};

struct guide_line {
    unsigned number;
    uint64_t id; /* A hash of what it says.  */
    enum guide_action action;
    char *function;
    char *file, *caller; /* Null for any.  */
    size_t n_bindings;
    struct guide_binding *bindings;
};

struct guide {
    const char *path;
    uint64_t digest;
    size_t n_lines;
    struct guide_line *lines; /* Without comments and blank lines.  */
};

/* The caller frees GUIDE, even after a failure.  */
bool guide_read(struct guide *guide, const char *path, char **error);
void guide_free(struct guide *guide);

/* Whether LINE is about the function with these NAMES, which is defined in FILE.  */
bool guide_line_names(const struct guide_line *line, const struct spellings *names,
                      const char *file);

#endif
