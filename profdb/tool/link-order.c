/* The manifest has the rank of each hot function, and the symbol table its address.  */
#include "profdb/tool/link-order.h"

#include "profdb/base/compare.h"

#include <libiberty.h>
#include <stdlib.h>

/* Of the hot functions that are neighbours, this share must be in order.  By chance half are.  */
static const double least_in_order = 0.9;

struct ranked_function {
    uint64_t name, address;
    uint32_t rank;
    unsigned n_symbols;
    bool is_ambiguous;
};

static int by_name(const void *left, const void *right)
{
    return ORDER(((const struct ranked_function *)left)->name,
                 ((const struct ranked_function *)right)->name);
}

static int by_address(const void *left, const void *right)
{
    return ORDER(((const struct ranked_function *)left)->address,
                 ((const struct ranked_function *)right)->address);
}

/* One for each name.  Returns their number.  */
static size_t list_ranked(const struct manifest_entry *entries, size_t n_entries,
                          struct ranked_function *ranked)
{
    size_t count = 0, kept = 0;
    for (size_t i = 0; i < n_entries; i++)
        if (entries[i].kind == MANIFEST_RANKED)
            ranked[count++] = (struct ranked_function){rank_word_name(entries[i].record),
                                                       .rank = rank_word_rank(entries[i].record)};
    qsort(ranked, count, sizeof *ranked, by_name);
    for (size_t i = 0; i < count; i++)
        if (kept && ranked[i].name == ranked[kept - 1].name)
            ranked[kept - 1].is_ambiguous |= ranked[i].rank != ranked[kept - 1].rank;
        else
            ranked[kept++] = ranked[i];
    return kept;
}

enum ordered judge_order(const struct manifest_entry *entries, size_t n_entries,
                         const struct address *addresses, size_t n_addresses)
{
    struct ranked_function *ranked = XNEWVEC(struct ranked_function, n_entries);
    size_t n_ranked = list_ranked(entries, n_entries, ranked), n_found = 0, n_in_order = 0;
    for (size_t i = 0; i < n_addresses; i++) {
        struct ranked_function key = {.name = rank_word_name(addresses[i].name)};
        struct ranked_function *found = bsearch(&key, ranked, n_ranked, sizeof key, by_name);
        if (found) {
            found->n_symbols++;
            found->address = addresses[i].address;
        }
    }
    for (size_t i = 0; i < n_ranked; i++)
        if (ranked[i].n_symbols == 1 && !ranked[i].is_ambiguous)
            ranked[n_found++] = ranked[i];
    qsort(ranked, n_found, sizeof *ranked, by_address);
    for (size_t i = 1; i < n_found; i++)
        n_in_order += ranked[i - 1].rank <= ranked[i].rank;
    free(ranked);
    return n_ranked == 0                                                  ? ORDERED_NOT_ASKED
           : 2 * n_found <= n_ranked                                      ? ORDERED_UNKNOWN
           : (double)n_in_order >= least_in_order * (double)(n_found - 1) ? ORDERED_YES
                                                                          : ORDERED_NO;
}
