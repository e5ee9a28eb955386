/* Functions are paired as arcprof diff pairs them, and those that are left by name: an edited
   function is still the same to a reader.  */
#include "profdb/tool/report/base.h"

#include "profdb/store/remarks.h"
#include "profdb/tool/comparison.h"

#include <libiberty.h>
#include <splay-tree.h>
#include <stdlib.h>

static splay_tree_key key_of(const struct listed_function *function)
{
    return remark_key(function->record ? function->record->name : function->name, function->file);
}

static void pair(struct base *base, size_t own, size_t other)
{
    base->counterparts[other].function = &base->listing.functions[own];
    base->is_paired[own] = true;
}

static void pair_by_name(struct base *base, const struct listing *other)
{
    splay_tree left = splay_tree_new(splay_tree_compare_pointers, NULL, NULL);
    for (size_t f = 0; f < base->listing.count; f++)
        if (!base->is_paired[f])
            splay_tree_insert(left, key_of(&base->listing.functions[f]), f);
    for (size_t f = 0; f < other->count; f++) {
        splay_tree_node node = splay_tree_lookup(left, key_of(&other->functions[f]));
        if (node && !base->counterparts[f].function && !base->is_paired[node->value])
            pair(base, node->value, f);
    }
    splay_tree_delete(left);
}

struct base base_of(const char *title, const struct profile *profile, const struct listing *other,
                    struct sources *sources)
{
    struct comparison comparison = compare_profiles(profile, other->profile);
    struct base base = {title,
                        listing_of(profile, sources),
                        comparison.summaries[0].weight,
                        comparison.overlap,
                        XCNEWVEC(struct counterpart, other->count),
                        NULL};
    base.is_paired = XCNEWVEC(bool, base.listing.count);
    for (const struct ranked *mover = comparison.movers;
         mover < comparison.movers + comparison.n_pairs; mover++) {
        const struct record *const *records = comparison.pairs[mover->index].records;
        if (records[1])
            base.counterparts[records[1] - other->profile->records].moved = mover->key;
        if (records[0] && records[1])
            pair(&base, (size_t)(records[0] - profile->records),
                 (size_t)(records[1] - other->profile->records));
    }
    pair_by_name(&base, other);
    comparison_free(&comparison);
    return base;
}

void base_free(struct base *base)
{
    listing_free(&base->listing);
    free(base->counterparts);
    free(base->is_paired);
}
