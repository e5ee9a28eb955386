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

/* Starts that of if-conversion.  */
#define SELECT_REMARK "replaced a branch with conditional moves"
/* Why a call is not inlined, whether its callee is in this module or another.  */
#define BODY_ELSEWHERE_REMARK "its body is not in this unit"

enum {
    REMARK_VERSION = 2
};

enum remark_kind {
    REMARK_DONE,
    REMARK_DECLINED,
    REMARK_INLINED,
    REMARK_INLINED_BY_GCC,
    REMARK_NOT_INLINED,
    N_REMARK_KINDS
};

/* A clone has that of its original: GCC names one by adding a dot and a suffix.  */
static inline uint64_t remark_name(const char *assembler_name)
{
    return hash_bytes(0, assembler_name, strcspn(assembler_name, "."));
}

static inline uint64_t remark_key(const char *assembler_name, const char *file)
{
    return hash_string(remark_name(assembler_name), lbasename(file));
}

static inline uint32_t remark_file(const char *file)
{
    return (uint32_t)hash_string(0, lbasename(file));
}

#endif
