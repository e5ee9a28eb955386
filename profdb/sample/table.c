#include "profdb/sample/table.h"

#include "profdb/base/compare.h"
#include "profdb/graph/graph.h"
#include "profdb/sample/table-format.h"
#include "profdb/store/codec.h"

#include <libiberty.h>
#include <stdlib.h>

static const char newer[] = "it is damaged, or from a newer arcprof";

/* The scopes of one object.  */
struct scope_list {
    uint64_t offset; /* In the section.  */
    uint32_t first, count;
};

struct decoder {
    struct table *table;
    uint64_t *ids; /* Of the records.  */
    struct writer lists, scopes, strings, ranges, machine_blocks;
    uint64_t base;                 /* Of the latest part.  */
    const struct scope_list *list; /* Likewise.  */
    uint32_t *last_blocks;         /* For each scope, while a part is read.  */
};

#define APPEND(writer, item) put_bytes(&(writer), &(item), sizeof(item))
#define LENGTH(writer, type) ((uint32_t)((writer).size / sizeof(type)))

static bool is_known_version(uint64_t version)
{
    return version >= 1 && version <= TABLE_VERSION;
}

struct keyed_record {
    uint64_t id;
    size_t position;
    struct record record;
};

static int by_id(const void *left, const void *right)
{
    const struct keyed_record *a = left, *b = right;
    return a->id != b->id ? ORDER(a->id, b->id) : ORDER(a->position, b->position);
}

/* Appends a keyed_record to ALL for each entry.  */
static const char *decode_entries(struct writer *all, struct reader reader)
{
    while (reader_left(&reader)) {
        struct keyed_record next = {.position = all->size};
        const char *fault = !is_known_version(get_word(&reader, 1))
                                ? newer
                                : record_decode(&reader, &next.record, NULL);
        if (fault)
            return fault;
        next.id = record_id(&next.record);
        APPEND(*all, next);
    }
    return NULL;
}

static const char *decode_shared_entries(struct writer *all, struct reader reader)
{
    struct writer entries = {0};
    while (reader_left(&reader) && !reader.failed)
        get_escaped(&reader, &entries);
    const char *fault = reader.failed  ? "its shared records are cut short"
                        : entries.size ? decode_entries(all, reader_of(entries.data, entries.size))
                                       : NULL;
    free(entries.data);
    return fault;
}

static const char *decode_records(struct decoder *decoder, const struct table_sections *sections)
{
    struct writer all = {0};
    const char *fault = decode_entries(&all, sections->graphs);
    fault = fault ? fault : decode_shared_entries(&all, sections->shared);

    /* A static inline function comes with each unit that has it.  */
    struct table *table = decoder->table;
    struct keyed_record *keyed = (struct keyed_record *)all.data;
    uint32_t count = LENGTH(all, *keyed);
    if (count)
        qsort(keyed, count, sizeof *keyed, by_id);
    table->records = XNEWVEC(struct record, count);
    decoder->ids = XNEWVEC(uint64_t, count);
    for (uint32_t i = 0; i < count; i++)
        if (i > 0 && keyed[i].id == keyed[i - 1].id) {
            record_free(&keyed[i].record);
        } else {
            decoder->ids[table->n_records] = keyed[i].id;
            table->records[table->n_records++] = keyed[i].record;
        }
    free(all.data);
    return fault;
}

static const char *get_pooled(struct reader *reader, const struct writer *strings, uint32_t first)
{
    uint32_t index = get_index(reader, LENGTH(*strings, char *) - first);
    return reader->failed || !strings->data ? "" : ((char **)strings->data)[first + index];
}

static void decode_scope_list(struct decoder *decoder, struct reader *reader, uint64_t offset)
{
    uint32_t first_string = LENGTH(decoder->strings, char *);
    for (uint32_t n = get_length(reader); n > 0; n--) {
        char *string = get_string(reader);
        APPEND(decoder->strings, string);
    }
    uint32_t n_functions = get_length(reader);
    struct scope *functions = XCNEWVEC(struct scope, n_functions + 1);
    for (uint32_t i = 0; i < n_functions; i++) {
        functions[i].name = get_pooled(reader, &decoder->strings, first_string);
        functions[i].file = get_pooled(reader, &decoder->strings, first_string);
        functions[i].usual_line = get_number32(reader);
    }
    uint32_t n_records = get_length(reader), *records = XNEWVEC(uint32_t, n_records + 1);
    for (uint32_t i = 1; i <= n_records; i++) {
        uint64_t id = get_word(reader, 8);
        uint64_t *found =
            bsearch(&id, decoder->ids, decoder->table->n_records, sizeof id, by_first_word);
        records[i] = found ? (uint32_t)(found - decoder->ids) : GRAPH_NONE;
    }

    struct scope_list list = {offset, LENGTH(decoder->scopes, struct scope), get_length(reader)};
    for (uint32_t i = 0; i < list.count; i++) {
        uint32_t self = list.first + i, distance = get_index(reader, i + 1);
        struct scope scope = {.caller = GRAPH_NONE, .owner = self, .record = GRAPH_NONE};
        if (distance && decoder->scopes.data) {
            scope = ((struct scope *)decoder->scopes.data)[self - distance];
            scope.caller = self - distance;
        }
        const struct scope *function = &functions[get_index(reader, n_functions)];
        scope.name = function->name;
        scope.file = function->file;
        scope.usual_line = function->usual_line;
        if (distance)
            scope.call_line = get_number32(reader);
        else
            scope.unit = get_pooled(reader, &decoder->strings, first_string);
        uint32_t record = get_index(reader, n_records + 1);
        if (record) {
            scope.owner = self;
            scope.record = records[record];
        }
        APPEND(decoder->scopes, scope);
    }
    APPEND(decoder->lists, list);
    free(functions);
    free(records);
}

static const char *decode_scopes(struct decoder *decoder, struct reader reader)
{
    for (const uint8_t *start = reader.next; reader_left(&reader);) {
        uint64_t offset = (uint64_t)(reader.next - start);
        if (!is_known_version(get_word(&reader, 1)))
            return newer;
        uint64_t size = get_word(&reader, 4), crc = get_word(&reader, 4);
        struct reader body = get_part(&reader, size);
        if (body.failed || size > INT32_MAX || !checksum_holds(bytes_crc(body.next, size), crc))
            return "its scopes fail their checksum";
        decode_scope_list(decoder, &body, offset);
        if (body.failed || reader_left(&body))
            return "its scopes are malformed";
    }
    return NULL;
}

/* RANGE holds the one before.  */
static void decode_range(struct decoder *decoder, struct reader *reader, struct range *range)
{
    const struct scope_list *list = decoder->list;
    uint64_t head = get_number32(reader), steps = get_number(reader);
    range->start += range->size;
    range->size = (uint32_t)(head >> RANGE_FLAG_BITS);
    range->flags = head & ((1 << RANGE_FLAG_BITS) - 1);
    uint32_t number = take_step(range->scope, steps & STEP_SCOPE ? get_number(reader) : 0);
    reader->failed |= number - list->first >= list->count;
    range->scope = reader->failed ? range->scope : number;

    const struct scope *scope = (struct scope *)decoder->scopes.data + range->scope;
    uint32_t *last = &decoder->last_blocks[scope->owner];
    *last = take_step(*last, steps >> STEP_FLAG_BITS);
    range->block = GRAPH_NONE;
    range->line = 0;
    if (scope->record != GRAPH_NONE && *last >= GRAPH_FIRST_BLOCK) {
        const struct graph *graph = &decoder->table->records[scope->record].graph;
        reader->failed |= *last >= graph->n_blocks;
        range->block = *last;
        range->line = reader->failed ? 0 : graph->blocks[*last].line;
    }
    if (scope->owner != range->scope)
        range->line = scope->usual_line;
    range->line = take_step(range->line, steps & STEP_LINE ? get_number(reader) : 0);
}

static void decode_part(struct decoder *decoder, struct reader *reader,
                        const struct table_sections *sections, uint64_t offset)
{
    const struct scope_list *list = decoder->list;
    uint64_t base = decoder->base;
    struct range range = {.start = base + offset};
    uint32_t function = range.scope = list->first + get_index(reader, list->count);
    uint32_t first_range = LENGTH(decoder->ranges, range);
    size_t first_machine_block = decoder->machine_blocks.size;
    for (uint32_t i = 0, count = get_length(reader); i < count && !reader->failed; i++) {
        decode_range(decoder, reader, &range);
        reader->failed |= i == 0 && !(range.flags & RANGE_STARTS);
        if (range.flags & RANGE_STARTS || reader->failed) {
            struct machine_block next = {range.start, 0, first_range + i, 0, function, i == 0};
            APPEND(decoder->machine_blocks, next);
        }
        struct machine_block *machine_block =
            (struct machine_block *)(decoder->machine_blocks.data + decoder->machine_blocks.size) -
            1;
        machine_block->end = range.start + range.size;
        machine_block->n_ranges++;
        APPEND(decoder->ranges, range);
    }

    for (uint32_t i = first_range; i < LENGTH(decoder->ranges, range); i++) {
        uint32_t scope = ((struct range *)decoder->ranges.data)[i].scope;
        decoder->last_blocks[((struct scope *)decoder->scopes.data)[scope].owner] = 0;
    }
    if (base < sections->code_start || base >= sections->code_end) {
        decoder->ranges.size = first_range * sizeof range;
        decoder->machine_blocks.size = first_machine_block;
    } else {
        reader->failed |= range.start + range.size > sections->code_end || range.start < base;
    }
}

static const struct scope_list *find_list(const struct decoder *decoder, uint64_t offset)
{
    uint32_t count = LENGTH(decoder->lists, struct scope_list);
    return count ? bsearch(&offset, decoder->lists.data, count, sizeof(struct scope_list),
                           by_first_word)
                 : NULL;
}

static const char *decode_ranges(struct decoder *decoder, struct table_sections *sections)
{
    struct reader *reader = &sections->ranges;
    decoder->last_blocks = XCNEWVEC(uint32_t, LENGTH(decoder->scopes, struct scope));
    while (reader_left(reader) && !reader->failed) {
        uint64_t version = get_word(reader, 1);
        if (is_known_version(version)) {
            decoder->base = get_word(reader, sections->address_size);
            decoder->list = find_list(decoder, get_word(reader, 4));
        } else if (version != SAME_SECTION) {
            return newer;
        }
        reader->failed |= !decoder->list;
        if (decoder->list)
            decode_part(decoder, reader, sections,
                        version == SAME_SECTION ? get_number(reader) : 0);
    }
    return reader->failed ? "its address ranges are malformed" : NULL;
}

static int by_address(const void *left, const void *right)
{
    const struct machine_block *a = left, *b = right;
    return a->start != b->start ? ORDER(a->start, b->start) : ORDER(a->first_range, b->first_range);
}

/* Where the linker has folded identical functions, the first stands for all.  */
static void sort_machine_blocks(struct table *table)
{
    uint32_t count = table->n_machine_blocks;
    if (count)
        qsort(table->machine_blocks, count, sizeof *table->machine_blocks, by_address);
    table->n_machine_blocks = 0;
    for (uint64_t i = 0, end = 0; i < count; i++)
        if (table->machine_blocks[i].start >= end &&
            table->machine_blocks[i].end > table->machine_blocks[i].start) {
            end = table->machine_blocks[i].end;
            table->machine_blocks[table->n_machine_blocks++] = table->machine_blocks[i];
        }
}

const char *table_decode(struct table *table, struct table_sections sections)
{
    *table = (struct table){0};
    struct decoder decoder = {.table = table};
    const char *fault = decode_records(&decoder, &sections);
    fault = fault ? fault : decode_scopes(&decoder, sections.scopes);
    fault = fault ? fault : decode_ranges(&decoder, &sections);

    table->strings = (char **)decoder.strings.data;
    table->n_strings = LENGTH(decoder.strings, char *);
    table->scopes = (struct scope *)decoder.scopes.data;
    table->ranges = (struct range *)decoder.ranges.data;
    table->n_ranges = LENGTH(decoder.ranges, struct range);
    table->machine_blocks = (struct machine_block *)decoder.machine_blocks.data;
    table->n_machine_blocks = LENGTH(decoder.machine_blocks, struct machine_block);
    sort_machine_blocks(table);
    free(decoder.ids);
    free(decoder.lists.data);
    free(decoder.last_blocks);
    return fault;
}

void table_free(struct table *table)
{
    for (uint32_t i = 0; i < table->n_records; i++)
        record_free(&table->records[i]);
    for (uint32_t i = 0; i < table->n_strings; i++)
        free(table->strings[i]);
    free(table->records);
    free(table->strings);
    free(table->scopes);
    free(table->ranges);
    free(table->machine_blocks);
    *table = (struct table){0};
}

static int against_machine_block(const void *key, const void *item)
{
    uint64_t address = *(const uint64_t *)key;
    const struct machine_block *machine_block = item;
    return address < machine_block->start ? -1 : address >= machine_block->end;
}

const struct machine_block *table_machine_block_at(const struct table *table, uint64_t address)
{
    return table->n_machine_blocks
               ? bsearch(&address, table->machine_blocks, table->n_machine_blocks,
                         sizeof *table->machine_blocks, against_machine_block)
               : NULL;
}

const struct range *table_range_at(const struct table *table,
                                   const struct machine_block *machine_block, uint64_t address)
{
    const struct range *range = &table->ranges[machine_block->first_range];
    while (address - range->start >= range->size)
        range++;
    return range;
}
