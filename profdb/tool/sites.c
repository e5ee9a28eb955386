#include "profdb/tool/sites.h"

#include "profdb/graph/compare.h"

enum {
    LISTED_VALUES = 5
};

/* By a remainder's value.  Only a profile of version 1 has the last two.  */
static const char *const shortcuts[] = {"division", "mask", "subtraction", "mask or subtraction"};

static int by_identity(const void *left, const void *right)
{
    const struct roster_entry *a = left, *b = right;
    return ORDER(a->identity, b->identity);
}

static int heaviest_first(const void *left, const void *right)
{
    const struct roster_entry *a = left, *b = right;
    int order = by_identity(a, b);
    order = order ? order : ORDER(b->weight, a->weight);
    return order ? order : ORDER(a->record, b->record);
}

struct roster roster_of(const struct profile *profile)
{
    struct roster_entry *entries = XNEWVEC(struct roster_entry, profile->n_records);
    for (size_t i = 0; i < profile->n_records; i++) {
        const struct record *record = &profile->records[i];
        entries[i] = (struct roster_entry){function_identity(record->name, record->unit),
                                           graph_weight(&record->graph), record};
    }
    qsort(entries, profile->n_records, sizeof *entries, heaviest_first);
    struct roster roster = {0, entries};
    for (size_t i = 0; i < profile->n_records; i++)
        if (i == 0 || entries[i].identity != entries[roster.count - 1].identity)
            entries[roster.count++] = entries[i];
    return roster;
}

const struct record *roster_find(const struct roster *roster, uint64_t identity)
{
    struct roster_entry key = {.identity = identity};
    const struct roster_entry *found =
        bsearch(&key, roster->entries, roster->count, sizeof key, by_identity);
    return found ? found->record : NULL;
}

char *value_text(const struct roster *roster, const struct value_site *site, uint64_t value)
{
    if (site->kind == VALUE_REMAINDER)
        return xstrdup(shortcuts[value % ARRAY_SIZE(shortcuts)]);
    if (site->type != VALUE_FUNCTION)
        return site->type == VALUE_SIGNED ? xasprintf("%" PRId64, (int64_t)value)
                                          : xasprintf("%" PRIu64, value);
    const struct record *function = roster_find(roster, value);
    return function ? demangled_name(function)
           : value  ? xasprintf("<function %016" PRIx64 ">", value)
                    : xstrdup("NULL");
}

/* Arguments first, and then down the function.  From the heap.  */
static struct ranked *in_reading_order(const struct record *record)
{
    struct ranked *order = XNEWVEC(struct ranked, record->sites.count);
    for (uint32_t i = 0; i < record->sites.count; i++) {
        const struct value_site *site = &record->sites.items[i];
        order[i] = (struct ranked){-((double)site->block * N_VALUE_KINDS + site->kind), i};
    }
    sort_ranked(order, record->sites.count);
    return order;
}

void print_sites(const struct roster *roster, const struct record *record, const char *prefix,
                 double least_share)
{
    struct ranked *order = in_reading_order(record);
    for (uint32_t i = 0; i < record->sites.count; i++) {
        const struct value_site *site = &record->sites.items[order[i].index];
        struct value_count top[LISTED_VALUES];
        unsigned n_top = site_top_values(site, top, LISTED_VALUES);
        if (!site->total || (n_top ? site_share(site, top[0].count) : 0) < least_share)
            continue;
        if (site->kind == VALUE_ARGUMENT)
            printf("%sargument %s", prefix, site->name);
        else
            printf("%s%s in block %" PRIu32 ", line %" PRIu32, prefix, value_kind_name(site->kind),
                   site->block, record->graph.blocks[site->block].line);
        printf(", %" PRIu64 " times:%s", site->total, n_top ? "" : " no usual value");
        for (unsigned k = 0; k < n_top; k++) {
            char *text = value_text(roster, site, top[k].value);
            printf("%s %s (%.0f%%)", k ? "," : "", text, 100 * site_share(site, top[k].count));
            free(text);
        }
        putchar('\n');
    }
    free(order);
}

static void add_value(json_object *values, const struct roster *roster,
                      const struct value_site *site, struct value_count value)
{
    json_object *object = json_add_object(values);
    if (site->kind == VALUE_REMAINDER || site->type == VALUE_FUNCTION) {
        char *text = value_text(roster, site, value.value);
        json_put_text(object, "value", text);
        free(text);
    } else if (site->type == VALUE_SIGNED) {
        json_object_object_add(object, "value", json_object_new_int64((int64_t)value.value));
    } else {
        json_put_count(object, "value", value.value);
    }
    json_put_count(object, "count", value.count);
}

void json_put_sites(json_object *function, const struct roster *roster, const struct record *record)
{
    json_object *sites = json_put_array(function, "sites");
    struct ranked *order = in_reading_order(record);
    for (uint32_t i = 0; i < record->sites.count; i++) {
        const struct value_site *site = &record->sites.items[order[i].index];
        json_object *object = json_add_object(sites);
        json_put_text(object, "kind", value_kind_name(site->kind));
        if (site->kind == VALUE_ARGUMENT)
            json_put_text(object, "name", site->name);
        else
            json_put_count(object, "block", site->block);
        json_put_count(object, "total", site->total);
        json_object *values = json_put_array(object, "values");
        struct value_count top[LISTED_VALUES];
        unsigned n_top = site_top_values(site, top, LISTED_VALUES);
        for (unsigned k = 0; k < n_top; k++)
            add_value(values, roster, site, top[k]);
    }
    free(order);
}
