/* An executable or a shared library, with its block table.  */
#ifndef ARCPROF_SAMPLE_BINARY_H
#define ARCPROF_SAMPLE_BINARY_H

#include "profdb/sample/table.h"

struct symbol {
    uint64_t name; /* name_hash.  */
    uint64_t address, size;
};

struct binary {
    char *path;
    char *build_id;    /* In hex; empty if it has none.  */
    bool is_relocated; /* It is loaded at an address that varies.  */
    bool is_library;
    /* The segment that holds the code.  A file of debugging information lacks its offset.  */
    uint64_t segment_address, segment_size, segment_offset;
    bool has_offset;
    uint64_t code_start, code_end;
    struct table table; /* Empty if it has none.  */
    size_t n_symbols;
    struct symbol *symbols; /* By name.  Each function is there mangled and as perf spells it.  */
};

enum binary_parts {
    BINARY_TABLE = 1, /* From the file, or from the one that holds its debugging information.  */
    BINARY_SYMBOLS = 2
};

/* Close it even if this fails.  */
bool binary_open(struct binary *binary, const char *path, unsigned parts, char **error);
void binary_close(struct binary *binary);

/* Fails with advice if BINARY has none.  */
bool binary_require_table(const struct binary *binary, char **error);

/* Returns the first of COUNT.  */
const struct symbol *binary_symbols_named(const struct binary *binary, const char *name,
                                          size_t *count);

#endif
