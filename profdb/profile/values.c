#include "profdb/profile/values.h"

#include "profdb/base/compare.h"
#include "profdb/graph/graph.h"

#include <libiberty.h>
#include <stdlib.h>
#include <string.h>

static int by_key(const void *key, const void *site)
{
    return ORDER(*(const uint64_t *)key, ((const struct value_site *)site)->key);
}

struct value_site *sites_find(const struct value_sites *sites, uint64_t key)
{
    return sites->count ? bsearch(&key, sites->items, sites->count, sizeof *sites->items, by_key)
                        : NULL;
}

void sites_scale(struct value_sites *sites, uint64_t factor)
{
    for (uint32_t i = 0; i < sites->count; i++) {
        struct value_site *site = &sites->items[i];
        site->total = count_multiply(site->total, factor);
        for (uint32_t k = 0; k < site->n_values; k++)
            site->values[k].count = count_multiply(site->values[k].count, factor);
    }
}

void site_add_value(struct value_site *site, struct value_count added)
{
    uint32_t place = 0;
    while (place < site->n_values && site->values[place].value < added.value)
        place++;
    if (place < site->n_values && site->values[place].value == added.value) {
        site->values[place].count = count_add(site->values[place].count, added.count);
        site->values[place].is_constant |= added.is_constant;
    } else if (added.count) {
        site->values = XRESIZEVEC(struct value_count, site->values, site->n_values + 1);
        memmove(site->values + place + 1, site->values + place,
                (site->n_values++ - place) * sizeof *site->values);
        site->values[place] = added;
    }
}

unsigned site_top_values(const struct value_site *site, struct value_count *top, unsigned limit)
{
    unsigned found = 0;
    for (uint32_t i = 0; i < site->n_values; i++) {
        unsigned place = found;
        found += found < limit;
        for (; place > 0 && top[place - 1].count < site->values[i].count; place--)
            if (place < limit)
                top[place] = top[place - 1];
        if (place < limit)
            top[place] = site->values[i];
    }
    return found;
}

static void site_free(struct value_site *site)
{
    free(site->name);
    free(site->uses);
    free(site->values);
}

/* Two records may describe one site differently, as when a parameter has been renamed.  */
static int compare_descriptions(const struct value_site *a, const struct value_site *b)
{
    int order = ORDER(a->kind, b->kind);
    order = order ? order : ORDER(a->type, b->type);
    order = order ? order : ORDER(a->block, b->block);
    order = order ? order : ORDER(a->n_uses, b->n_uses);
    for (uint32_t i = 0; !order && i < a->n_uses; i++) {
        const struct value_use *x = &a->uses[i], *y = &b->uses[i];
        order = x->block != y->block ? ORDER(x->block, y->block) : ORDER(x->role, y->role);
    }
    return order || !a->name ? order : strcmp(a->name, b->name);
}

static struct value_site add_sites(struct value_site *a, struct value_site *b)
{
    struct value_site *kept = compare_descriptions(a, b) <= 0 ? a : b, *other = kept == a ? b : a;
    kept->total = count_add(kept->total, other->total);
    for (uint32_t i = 0; i < other->n_values; i++)
        site_add_value(kept, other->values[i]);
    site_free(other);
    return *kept;
}

void sites_absorb(struct value_sites *sum, struct value_sites *addend)
{
    struct value_sites both = {0, XNEWVEC(struct value_site, sum->count + addend->count)};
    for (uint32_t i = 0, k = 0; i < sum->count || k < addend->count;) {
        int order = i == sum->count      ? 1
                    : k == addend->count ? -1
                                         : ORDER(sum->items[i].key, addend->items[k].key);
        both.items[both.count++] = order < 0   ? sum->items[i++]
                                   : order > 0 ? addend->items[k++]
                                               : add_sites(&sum->items[i++], &addend->items[k++]);
    }
    free(sum->items);
    free(addend->items);
    *sum = both;
    *addend = (struct value_sites){0};
}

void sites_free(struct value_sites *sites)
{
    for (uint32_t i = 0; i < sites->count; i++)
        site_free(&sites->items[i]);
    free(sites->items);
    *sites = (struct value_sites){0};
}

const char *value_kind_name(enum value_kind kind)
{
    static const char *const names[N_VALUE_KINDS] = {"argument",  "target", "divisor",
                                                     "remainder", "size",   "range"};
    return names[kind];
}
