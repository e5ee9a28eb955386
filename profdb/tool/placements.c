/* Whether the linker kept the order.  The manifest has the rank of each hot function, and the
   symbol table its address.  */
#include "profdb/graph/compare.h"
#include "profdb/tool/binaries.h"

#include <libiberty.h>
#include <stdlib.h>

/* Of the hot functions that are neighbours, this share must be in order.  By chance half are.  */
static const double least_in_order = 0.9;

struct placed {
    uint64_t name, address;
    uint32_t rank;
    unsigned n_symbols;
    bool is_ambiguous;
};

static int by_name(const void *left, const void *right)
{
    return ORDER(((const struct placed *)left)->name, ((const struct placed *)right)->name);
}

static int by_address(const void *left, const void *right)
{
    return ORDER(((const struct placed *)left)->address, ((const struct placed *)right)->address);
}

/* One for each name.  Returns their number.  */
static size_t list_placed(const struct manifest_entry *entries, size_t n_entries,
                          struct placed *placed)
{
    size_t count = 0, kept = 0;
    for (size_t i = 0; i < n_entries; i++)
        if (entries[i].fate == FATE_PLACED)
            placed[count++] = (struct placed){placement_name(entries[i].record),
                                              .rank = placement_rank(entries[i].record)};
    qsort(placed, count, sizeof *placed, by_name);
    for (size_t i = 0; i < count; i++)
        if (kept && placed[i].name == placed[kept - 1].name)
            placed[kept - 1].is_ambiguous |= placed[i].rank != placed[kept - 1].rank;
        else
            placed[kept++] = placed[i];
    return kept;
}

enum ordered judge_order(const struct manifest_entry *entries, size_t n_entries,
                         const struct address *addresses, size_t n_addresses)
{
    struct placed *placed = XNEWVEC(struct placed, n_entries);
    size_t n_placed = list_placed(entries, n_entries, placed), n_found = 0, n_in_order = 0;
    for (size_t i = 0; i < n_addresses; i++) {
        struct placed key = {.name = placement_name(addresses[i].name)};
        struct placed *found = bsearch(&key, placed, n_placed, sizeof key, by_name);
        if (found) {
            found->n_symbols++;
            found->address = addresses[i].address;
        }
    }
    for (size_t i = 0; i < n_placed; i++)
        if (placed[i].n_symbols == 1 && !placed[i].is_ambiguous)
            placed[n_found++] = placed[i];
    qsort(placed, n_found, sizeof *placed, by_address);
    for (size_t i = 1; i < n_found; i++)
        n_in_order += placed[i - 1].rank <= placed[i].rank;
    free(placed);
    return n_placed == 0                                                  ? ORDERED_NOT_ASKED
           : 2 * n_found <= n_placed                                      ? ORDERED_UNKNOWN
           : (double)n_in_order >= least_in_order * (double)(n_found - 1) ? ORDERED_YES
                                                                          : ORDERED_NO;
}
