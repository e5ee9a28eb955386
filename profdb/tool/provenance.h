/* Whether a binary was built from a given profile.  */
#ifndef ARCPROF_TOOL_PROVENANCE_H
#define ARCPROF_TOOL_PROVENANCE_H

#include "profdb/profile/profile.h"
#include "profdb/store/manifest.h"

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

/* ENTRIES are those of one binary's manifests, in order.  DIGEST is that of PROFILE.  */
enum provenance find_provenance(const struct manifest_entry *entries, size_t count,
                                const struct profile *profile, uint64_t digest);

/* Removes the uses of records, from the entry FIRST on, that were of another profile.  */
void drop_other_profiles(struct manifest *manifest, size_t first, uint64_t digest);

/* For JSON; and what is wrong, with the way out, or null.  */
const char *provenance_key(enum provenance provenance);
const char *provenance_fault(enum provenance provenance);

#endif
