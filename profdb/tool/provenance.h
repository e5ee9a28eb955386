/* Whether a binary was built from a given profile.  */
#ifndef ARCPROF_TOOL_PROVENANCE_H
#define ARCPROF_TOOL_PROVENANCE_H

#include "profdb/profile/profile.h"
#include "profdb/tool/binaries.h"
#include "profdb/tool/link-order.h"

enum provenance {
    BUILT_FROM_IT,
    BUILT_WITHOUT_FLAGS,
    BUILT_WITHOUT_PROFILE,
    BUILT_TO_COUNT,
    BUILT_FROM_ANOTHER,
    BUILT_FROM_SEVERAL,
    LINKED_WITHOUT_FLAGS,
    NOT_YET_LINKED
};

struct binary {
    const char *path;
    enum ordered ordered;
    enum provenance provenance;
    bool has_unoptimised_unit;
};

/* Of the profile at PATH, as a compile sees it.  */
uint64_t digest_of(const char *path);

/* Reads one into BINARIES.  What it took from another profile than PROFILE, which has DIGEST, is
 * left out.  */
struct binary judge_binary(struct binaries *binaries, const char *path,
                           const struct profile *profile, uint64_t digest);

/* For JSON; and what is wrong, with the way out, or null.  */
const char *provenance_key(enum provenance provenance);
const char *provenance_fault(enum provenance provenance);

#endif
