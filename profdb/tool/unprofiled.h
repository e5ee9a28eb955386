/* The functions of some binaries that the profile does not have.  */
#ifndef ARCPROF_TOOL_UNPROFILED_H
#define ARCPROF_TOOL_UNPROFILED_H

#include "profdb/tool/binaries.h"

struct unprofiled_function {
    uint64_t key;  /* remark_key.  */
    uint64_t size; /* Instructions, as estimated.  */
    char *name;    /* Null if the binary is stripped.  */
};

struct unprofiled {
    size_t count;
    struct unprofiled_function *functions; /* The largest first.  */
};

struct unprofiled find_unprofiled(const struct binaries *binaries);
void unprofiled_free(struct unprofiled *unprofiled);

#endif
