/* What finished binaries say about the records of a profile.  */
#ifndef ARCPROF_TOOL_BINARIES_H
#define ARCPROF_TOOL_BINARIES_H

#include "profdb/base/bytes.h"
#include "profdb/store/manifest.h"
#include "profdb/tool/link-order.h"

/* Starts zeroed.  */
struct binaries {
    struct manifest manifest;
    struct writer symbols; /* The name_hash of each function that they define.  */
    struct writer remarks; /* Their sections of those, end to end.  */
    uint64_t code_bytes;
    /* Of the one read last.  */
    enum ordered ordered;
    bool has_lto_object;
};

/* Adds an executable, a library, an object or an archive.  Returns whether any part of it was
   built with arcprof's flags; ends the program if it cannot be read.  */
bool binaries_read(struct binaries *binaries, const char *path);
void binaries_free(struct binaries *binaries);

struct remark {
    uint64_t key; /* The remark_key of the function that was being compiled.  */
    uint32_t function_line;
    uint32_t kind;       /* enum remark_kind.  */
    uint32_t file, line; /* A remark_file.  The line is 0 if it is not known.  */
    /* Of a call.  The callee is a remark_name, or 0 for a pointer.  */
    uint64_t count, callee;
    uint32_t statement; /* Tells apart the calls of an LTO link, which has no lines.  */
    char *text;         /* From the heap.  */
};

/* Of those in READER.  False after the last; ends the program if one is damaged.  */
bool next_remark(struct reader *reader, struct remark *remark);

#endif
