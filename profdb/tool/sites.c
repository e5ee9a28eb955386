#include "profdb/tool/sites.h"

#include "profdb/tool/json.h"
#include "profdb/tool/output.h"
#include "runtime/include/arcprof-values.h"

#include <inttypes.h>
#include <libiberty.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    LISTED_VALUES = 5
};

/* By a remainder's value.  Only a profile of version 1 has the last two.  */
static const char *const shortcuts[] = {"division", "mask", "subtraction", "mask or subtraction"};

static char *range_text(uint64_t least)
{
    if (least >= LAST_SIZE_RANGE)
        return xasprintf("%" PRIu64 " or more", least);
    uint64_t greatest = least;
    while (range_of_size(greatest + 1) == least)
        greatest++;
    return xasprintf(greatest > least ? "%" PRIu64 " to %" PRIu64 : "%" PRIu64, least, greatest);
}

char *value_text(const struct function_index *index, const struct value_site *site, uint64_t value)
{
    if (site->kind == VALUE_REMAINDER)
        return xstrdup(shortcuts[value % ARRAY_SIZE(shortcuts)]);
    if (site->kind == VALUE_RANGE)
        return range_text(value);
    if (site->type != VALUE_FUNCTION)
        return site->type == VALUE_SIGNED ? xasprintf("%" PRId64, (int64_t)value)
                                          : xasprintf("%" PRIu64, value);
    const struct record *function = function_index_find(index, value);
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

void print_sites(const struct function_index *index, const struct record *record,
                 const char *prefix, double least_share)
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
            char *text = value_text(index, site, top[k].value);
            printf("%s %s (%.0f%%)", k ? "," : "", text, 100 * site_share(site, top[k].count));
            free(text);
        }
        putchar('\n');
    }
    free(order);
}

static void add_value(json_object *values, const struct function_index *index,
                      const struct value_site *site, struct value_count value)
{
    json_object *object = json_add_object(values);
    if (site->kind == VALUE_REMAINDER || site->kind == VALUE_RANGE ||
        site->type == VALUE_FUNCTION) {
        char *text = value_text(index, site, value.value);
        json_put_text(object, "value", text);
        free(text);
    } else if (site->type == VALUE_SIGNED) {
        json_object_object_add(object, "value", json_object_new_int64((int64_t)value.value));
    } else {
        json_put_count(object, "value", value.value);
    }
    json_put_count(object, "count", value.count);
}

void json_put_sites(json_object *function, const struct function_index *index,
                    const struct record *record)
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
            add_value(values, index, site, top[k]);
    }
    free(order);
}
