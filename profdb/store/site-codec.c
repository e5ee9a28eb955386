#include "profdb/store/site-codec.h"

#include <libiberty.h>

static void put_site(struct writer *writer, const struct value_site *site)
{
    put_word(writer, site->key, 8);
    put_number(writer, site->kind);
    put_number(writer, site->type);
    put_number(writer, site->block);
    if (site->kind == VALUE_ARGUMENT) {
        put_string(writer, site->name);
        put_number(writer, site->n_uses);
        for (uint32_t i = 0; i < site->n_uses; i++) {
            put_number(writer, site->uses[i].block);
            put_number(writer, site->uses[i].role);
        }
    }
    put_number(writer, site->total);
    put_number(writer, site->n_values);
    for (uint32_t i = 0; i < site->n_values; i++) {
        put_number(writer, site->values[i].value);
        put_number(writer, site->values[i].count);
    }
}

static void get_site(struct reader *reader, struct value_site *site, uint32_t n_blocks)
{
    site->key = get_word(reader, 8);
    site->kind = get_index(reader, N_VALUE_KINDS);
    site->type = get_index(reader, N_VALUE_TYPES);
    site->block = get_index(reader, n_blocks);
    if (site->kind == VALUE_ARGUMENT) {
        site->name = get_string(reader);
        site->n_uses = get_length(reader);
        site->uses = XNEWVEC(struct value_use, site->n_uses);
        for (uint32_t i = 0; i < site->n_uses; i++) {
            site->uses[i].block = get_index(reader, n_blocks);
            site->uses[i].role = get_index(reader, N_ROLES);
        }
    }
    site->total = get_number(reader);
    site->n_values = get_length(reader);
    site->values = XCNEWVEC(struct value_count, site->n_values);
    for (uint32_t i = 0; i < site->n_values; i++) {
        site->values[i].value = get_number(reader);
        site->values[i].count = get_number(reader);
        reader->failed |= i > 0 && site->values[i].value <= site->values[i - 1].value;
    }
}

void sites_encode(struct writer *writer, const struct value_sites *sites)
{
    put_number(writer, sites->count);
    for (uint32_t i = 0; i < sites->count; i++)
        put_site(writer, &sites->items[i]);
}

void sites_decode(struct reader *reader, struct value_sites *sites, uint32_t n_blocks)
{
    sites->count = get_length(reader);
    sites->items = XCNEWVEC(struct value_site, sites->count);
    for (uint32_t i = 0; i < sites->count && !reader->failed; i++) {
        get_site(reader, &sites->items[i], n_blocks);
        reader->failed |= i > 0 && sites->items[i].key <= sites->items[i - 1].key;
    }
}

void constants_encode(struct writer *writer, const struct value_sites *sites)
{
    for (uint32_t i = 0; i < sites->count; i++)
        for (uint32_t k = 0; k < sites->items[i].n_values; k++)
            if (sites->items[i].values[k].is_constant) {
                put_number(writer, i);
                put_number(writer, k);
            }
}

void constants_decode(struct reader *reader, struct value_sites *sites)
{
    while (reader_left(reader) && !reader->failed) {
        uint32_t i = get_index(reader, sites->count);
        uint32_t k = get_index(reader, reader->failed ? 0 : sites->items[i].n_values);
        if (!reader->failed)
            sites->items[i].values[k].is_constant = true;
    }
}
