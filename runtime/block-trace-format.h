/* SPDX-License-Identifier: MIT-0

   The file in which mode=probe keeps a run's blocks in order (doc/format-raw.md).  */
#ifndef ARCPROF_BLOCK_TRACE_FORMAT_H
#define ARCPROF_BLOCK_TRACE_FORMAT_H

#include <stdint.h>

#define BLOCK_TRACE_SUFFIX ".trace"
/* "ARCPTRC\n", as a little-endian word.  */
#define BLOCK_TRACE_MAGIC UINT64_C(0x0a43525450435241)

enum {
    BLOCK_TRACE_VERSION = 1
};

/* A block's token is the number of its counter in the module, plus 1; so an entry that was claimed
   but never written has none.  */
struct block_trace_entry {
    uint32_t token, slot;
};

struct block_trace_file {
    uint64_t magic, version;
    uint64_t module; /* As in the arena whose records explain the tokens.  */
    uint64_t capacity;
    _Atomic uint64_t length; /* The blocks that ran.  Those past the capacity were not kept.  */
    struct block_trace_entry entries[];
};

#endif
