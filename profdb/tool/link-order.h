/* Whether the linker kept the order of functions.  */
#ifndef ARCPROF_TOOL_LINK_ORDER_H
#define ARCPROF_TOOL_LINK_ORDER_H

#include "profdb/store/manifest.h"

/* What became of the function order in one binary.  */
enum ordered {
    ORDERED_NOT_ASKED, /* It is not linked, or was not built to be ordered.  */
    ORDERED_YES,
    ORDERED_BY_LLD,
    ORDERED_NO,
    ORDERED_UNKNOWN /* It is stripped, wholly or in part.  */
};

struct address {
    uint64_t name, address; /* A function's name_hash, and where it is.  */
};

/* ENTRIES are the binary's own.  */
enum ordered judge_order(const struct manifest_entry *entries, size_t n_entries,
                         const struct address *addresses, size_t n_addresses);

#endif
