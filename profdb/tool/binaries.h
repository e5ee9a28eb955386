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
    uint64_t key; /* remark_key.  */
    uint32_t line;
    char *text; /* From the heap.  */
};

/* Of those in READER.  False after the last; ends the program if one is damaged.  */
bool next_remark(struct reader *reader, struct remark *remark);

#endif
