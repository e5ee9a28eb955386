/* What the passes did, left in the object for arcprof report (doc/format-sections.md).  */
#ifndef ARCPROF_STORE_REMARKS_H
#define ARCPROF_STORE_REMARKS_H

#include "profdb/base/hash.h"

#include <libiberty.h>

/* By this prefix strip takes it for debugging information, while dwz, which refuses an unknown
   section called ".debug_", does not.  */
#define REMARKS_SECTION ".line.arcprof"

/* Starts the remark that gives the name of a function with no record.  */
#define UNPROFILED_REMARK "there is no profile for "

enum {
    REMARK_VERSION = 1
};

/* A clone has the key of its original: GCC names one by adding a dot and a suffix.  */
static inline uint64_t remark_key(const char *assembler_name, const char *file)
{
    return hash_string(hash_bytes(0, assembler_name, strcspn(assembler_name, ".")),
                       lbasename(file));
}

#endif
