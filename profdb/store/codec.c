#include "profdb/store/codec.h"

#include "profdb/graph/graph.h"
#include "profdb/graph/network.h"
#include "profdb/profile/limits.h"
#include "profdb/store/site-codec.h"

#include <libiberty.h>
#include <stdlib.h>
#include <string.h>

/* A record is a series of tagged sections, in this order, so that a later format can add kinds
   of data without moving these.  The first three are always there.  */
enum section {
    SECTION_IDENTITY = 1,
    SECTION_METADATA,
    SECTION_GRAPH,
    SECTION_INLINEES,
    SECTION_PLAN,
    SECTION_COUNTS,
    SECTION_CODE,
    SECTION_SITES,
    SECTION_LINE_SPANS,
    SECTION_CONSTANTS,
    SECTION_LIBRARIES,
    SECTION_TEXT,
    SECTION_REFERENTS,
    SECTION_ANCHOR
};

static void put_source(struct writer *writer, const struct source *source)
{
    put_word(writer, source->shape, 8);
    put_number(writer, source->n_callees);
    for (uint32_t i = 0; i < source->n_callees; i++)
        put_word(writer, source->callees[i], 8);
}

static void get_source(struct reader *reader, struct source *source)
{
    source->shape = get_word(reader, 8);
    source->n_callees = get_length(reader);
    source->callees = XNEWVEC(uint64_t, source->n_callees);
    for (uint32_t i = 0; i < source->n_callees; i++)
        source->callees[i] = get_word(reader, 8);
}

static void put_ascending(struct writer *writer, const uint32_t *values, uint32_t length)
{
    put_number(writer, length);
    for (uint32_t i = 0; i < length; i++)
        put_number(writer, values[i] - (i ? values[i - 1] + 1 : 0));
}

static uint32_t *get_ascending(struct reader *reader, uint32_t *length, uint32_t bound)
{
    *length = get_length(reader);
    uint32_t *values = XNEWVEC(uint32_t, *length);
    for (uint64_t i = 0, least = 0; i < *length; i++) {
        uint64_t value = least + get_number32(reader);
        reader->failed |= value >= bound;
        values[i] = (uint32_t)value;
        least = value + 1;
    }
    return values;
}

static void put_graph(struct writer *writer, const struct graph *graph)
{
    put_number(writer, graph->n_blocks - GRAPH_FIRST_BLOCK);
    put_number(writer, graph->n_arcs);
    for (uint32_t b = GRAPH_FIRST_BLOCK; b < graph->n_blocks; b++) {
        const struct block *block = &graph->blocks[b];
        const uint32_t hashes[] = {block->content, block->calls, block->test, block->test_shape};
        unsigned present = 0;
        for (unsigned i = 0; i < ARRAY_SIZE(hashes); i++)
            present |= (unsigned)(hashes[i] != 0) << i;
        put_word(writer, present, 1);
        for (unsigned i = 0; i < ARRAY_SIZE(hashes); i++)
            put_word(writer, hashes[i], hashes[i] ? 4 : 0);
        put_number(writer, block->line);
    }
    for (uint32_t a = 0; a < graph->n_arcs; a++) {
        const struct arc *arc = &graph->arcs[a];
        put_number(writer, arc->from - (a ? arc[-1].from : 0));
        put_number(writer, arc->to);
        put_number(writer, arc->label);
    }
}

static void get_graph(struct reader *reader, struct graph *graph)
{
    uint32_t n_blocks = get_length(reader) + GRAPH_FIRST_BLOCK, n_arcs = get_length(reader);
    if (reader->failed)
        return;
    graph_init(graph, n_blocks, n_arcs);
    for (uint32_t b = GRAPH_FIRST_BLOCK; b < n_blocks; b++) {
        struct block *block = &graph->blocks[b];
        uint32_t *hashes[] = {&block->content, &block->calls, &block->test, &block->test_shape};
        uint64_t present = get_word(reader, 1);
        for (unsigned i = 0; i < ARRAY_SIZE(hashes); i++)
            *hashes[i] = (uint32_t)get_word(reader, present >> i & 1 ? 4 : 0);
        block->line = get_number32(reader);
    }
    for (uint32_t a = 0; a < n_arcs; a++) {
        struct arc *arc = &graph->arcs[a];
        arc->from = get_number32(reader) + (a ? arc[-1].from : 0);
        arc->to = get_number32(reader);
        arc->label = get_number32(reader);
    }
    reader->failed |= !graph_is_well_formed(graph);
}

static void put_inlinees(struct writer *writer, const struct record *record)
{
    put_number(writer, record->n_inlinees);
    for (uint32_t i = 0; i < record->n_inlinees; i++) {
        const struct inlinee *inlinee = &record->inlinees[i];
        put_word(writer, inlinee->name, 8);
        put_source(writer, &inlinee->source);
        put_ascending(writer, inlinee->blocks, inlinee->n_blocks);
    }
}

static void get_inlinees(struct reader *reader, struct record *record)
{
    record->n_inlinees = get_length(reader);
    record->inlinees = XCNEWVEC(struct inlinee, record->n_inlinees);
    for (uint32_t i = 0; i < record->n_inlinees && !reader->failed; i++) {
        struct inlinee *inlinee = &record->inlinees[i];
        inlinee->name = get_word(reader, 8);
        get_source(reader, &inlinee->source);
        inlinee->blocks = get_ascending(reader, &inlinee->n_blocks, record->graph.n_blocks);
    }
}

static void put_plan(struct writer *writer, const struct graph *graph, const struct plan *plan)
{
    for (uint32_t b = GRAPH_FIRST_BLOCK; b < graph->n_blocks; b++)
        put_word(writer, graph->blocks[b].flags, 1);
    put_ascending(writer, plan->links, plan->n_counters);
}

static void get_plan(struct reader *reader, struct graph *graph, struct plan *plan)
{
    for (uint32_t b = GRAPH_FIRST_BLOCK; b < graph->n_blocks; b++)
        graph->blocks[b].flags = (uint32_t)get_word(reader, 1);
    plan->links = get_ascending(reader, &plan->n_counters, graph->n_arcs + graph->n_blocks);
    for (uint32_t i = 0; i < plan->n_counters && !reader->failed; i++)
        reader->failed = network_link(graph, plan->links[i]).kind == LINK_ABSENT;
}

static void put_counts(struct writer *writer, const struct record *record)
{
    put_number(writer, record->flags);
    if (record->flags & RECORD_ESTIMATED)
        put_number(writer, record->samples);
    for (uint32_t b = 0; b < record->graph.n_blocks; b++)
        put_number(writer, record->graph.blocks[b].count);
    for (uint32_t a = 0; a < record->graph.n_arcs; a++)
        put_number(writer, record->graph.arcs[a].count);
}

static void get_counts(struct reader *reader, struct record *record)
{
    record->flags = get_number32(reader);
    if (record->flags & RECORD_ESTIMATED)
        record->samples = get_number(reader);
    for (uint32_t b = 0; b < record->graph.n_blocks; b++)
        record->graph.blocks[b].count = get_number(reader);
    for (uint32_t a = 0; a < record->graph.n_arcs; a++)
        record->graph.arcs[a].count = get_number(reader);
}

static void put_code(struct writer *writer, const struct record *record)
{
    put_word(writer, record->passed, 4);
    put_number(writer, record->traits);
    if (record_is_late(record))
        put_number(writer, record->bytes);
    for (uint32_t b = GRAPH_FIRST_BLOCK; b < record->graph.n_blocks; b++)
        put_number(writer, record->graph.blocks[b].size);
    put_number(writer, record->n_calls);
    for (uint32_t i = 0; i < record->n_calls; i++) {
        put_number(writer, record->calls[i].block);
        put_word(writer, record->calls[i].callee, 8);
    }
}

static void get_code(struct reader *reader, struct record *record)
{
    record->passed = (uint32_t)get_word(reader, 4);
    record->traits = get_number32(reader);
    if (record_is_late(record))
        record->bytes = get_number32(reader);
    for (uint32_t b = GRAPH_FIRST_BLOCK; b < record->graph.n_blocks; b++)
        record->graph.blocks[b].size = get_number32(reader);
    record->n_calls = get_length(reader);
    record->calls = XNEWVEC(struct call, record->n_calls);
    for (uint32_t i = 0; i < record->n_calls; i++) {
        record->calls[i].block = get_index(reader, record->graph.n_blocks);
        record->calls[i].callee = get_word(reader, 8);
    }
}

/* Writes nothing if the record has no such section.  */
static void put_section(struct writer *writer, enum section section, const struct record *record,
                        const struct plan *plan)
{
    switch (section) {
    case SECTION_IDENTITY:
        put_string(writer, record->name);
        put_word(writer, record->unit, 8);
        put_word(writer, record->checksum, 8);
        put_source(writer, &record->source);
        break;
    case SECTION_METADATA:
        put_string(writer, record->file);
        put_number(writer, record->line);
        put_bytes(writer, record->sketch.bytes, SKETCH_SIZE);
        put_number(writer, record->n_counters);
        break;
    case SECTION_GRAPH:
        put_graph(writer, &record->graph);
        break;
    case SECTION_INLINEES:
        if (record->n_inlinees)
            put_inlinees(writer, record);
        break;
    case SECTION_PLAN:
        if (plan)
            put_plan(writer, &record->graph, plan);
        break;
    case SECTION_COUNTS:
        if (!plan && (record->flags || record_entry_count(record) || graph_weight(&record->graph)))
            put_counts(writer, record);
        break;
    case SECTION_CODE:
        if (record->passed || record->traits || record->bytes || record->n_calls ||
            graph_size(&record->graph))
            put_code(writer, record);
        break;
    case SECTION_SITES:
        if (record->sites.count)
            sites_encode(writer, &record->sites);
        break;
    case SECTION_LINE_SPANS:
        if (record->spans_size)
            put_bytes(writer, record->spans, record->spans_size);
        break;
    case SECTION_CONSTANTS:
        constants_encode(writer, &record->sites);
        break;
    case SECTION_LIBRARIES:
        if (record->libraries)
            put_word(writer, record->libraries, 8);
        break;
    case SECTION_TEXT:
        if (record->text)
            put_word(writer, record->text, 4);
        break;
    case SECTION_ANCHOR:
        if (record->anchor)
            put_word(writer, record->anchor, 8);
        break;
    case SECTION_REFERENTS:
        if (record->referents.names) {
            put_word(writer, record->referents.names, 4);
            put_word(writer, record->referents.places, 4);
        }
        break;
    }
}

static void get_section(struct reader *reader, uint64_t section, struct record *record,
                        struct plan *plan)
{
    if (section == SECTION_IDENTITY) {
        record->name = get_string(reader);
        record->unit = get_word(reader, 8);
        record->checksum = get_word(reader, 8);
        get_source(reader, &record->source);
    } else if (section == SECTION_METADATA) {
        record->file = get_string(reader);
        record->line = get_number32(reader);
        for (unsigned i = 0; i < SKETCH_SIZE; i++)
            record->sketch.bytes[i] = (uint8_t)get_word(reader, 1);
        record->n_counters = get_number32(reader);
    } else if (section == SECTION_GRAPH) {
        get_graph(reader, &record->graph);
    } else if (section == SECTION_INLINEES) {
        get_inlinees(reader, record);
    } else if (section == SECTION_PLAN && plan) {
        get_plan(reader, &record->graph, plan);
    } else if (section == SECTION_COUNTS && !plan) {
        get_counts(reader, record);
    } else if (section == SECTION_CODE) {
        get_code(reader, record);
    } else if (section == SECTION_SITES) {
        sites_decode(reader, &record->sites, record->graph.n_blocks);
    } else if (section == SECTION_LINE_SPANS) {
        record->spans_size = (uint32_t)reader_left(reader);
        record->spans = XDUPVEC(uint8_t, reader->next, record->spans_size);
        reader->next = reader->end;
    } else if (section == SECTION_CONSTANTS) {
        constants_decode(reader, &record->sites);
    } else if (section == SECTION_LIBRARIES) {
        record->libraries = get_word(reader, 8);
    } else if (section == SECTION_TEXT) {
        record->text = (uint32_t)get_word(reader, 4);
    } else if (section == SECTION_ANCHOR) {
        record->anchor = get_word(reader, 8);
    } else if (section == SECTION_REFERENTS) {
        record->referents.names = (uint32_t)get_word(reader, 4);
        record->referents.places = (uint32_t)get_word(reader, 4);
    } else {
        reader->failed = true;
    }
}

void record_encode(struct writer *writer, const struct record *record, const struct plan *plan)
{
    struct writer body = {0}, part = {0};
    for (enum section section = SECTION_IDENTITY; section <= SECTION_ANCHOR; section++) {
        part.size = 0;
        put_section(&part, section, record, plan);
        if (part.size) {
            put_number(&body, section);
            put_number(&body, part.size);
            put_bytes(&body, part.data, part.size);
        }
    }
    put_word(writer, body.size, 4);
    put_word(writer, bytes_crc(body.data, body.size), 4);
    put_bytes(writer, body.data, body.size);
    free(part.data);
    free(body.data);
}

/* From the first numbers of a section.  Returns null if it keeps to the limits.  */
static const char *excess_in(uint64_t section, struct reader part)
{
    if (section == SECTION_IDENTITY && get_number(&part) > NAME_LIMIT)
        return "a function's name is past the limit of 1 MiB";
    if (section != SECTION_GRAPH)
        return NULL;
    uint64_t n_blocks = get_number(&part), n_arcs = get_number(&part);
    return n_blocks > GRAPH_LIMIT - GRAPH_FIRST_BLOCK || n_arcs > GRAPH_LIMIT
               ? "a function is past the limit of 1048576 blocks or arcs"
               : NULL;
}

const char *record_decode(struct reader *reader, struct record *record, struct plan *plan)
{
    *record = (struct record){0};
    if (plan)
        *plan = (struct plan){0};
    uint64_t size = get_word(reader, 4), crc = get_word(reader, 4);
    struct reader body = get_part(reader, size);
    if (body.failed || size > INT32_MAX)
        return "a record runs past the end";
    if (!checksum_holds(bytes_crc(body.next, size), crc))
        return "a record fails its checksum";

    uint64_t last = 0;
    const char *excess = NULL;
    while (reader_left(&body) && !body.failed) {
        uint64_t section = get_number(&body);
        struct reader part = get_part(&body, get_number(&body));
        bool in_order = last < SECTION_GRAPH ? section == last + 1 : section > last;
        excess = excess_in(section, part);
        if (in_order && !excess)
            get_section(&part, section, record, plan);
        body.failed |= !in_order || excess || part.failed || reader_left(&part);
        last = section;
    }
    if (!body.failed && last >= SECTION_GRAPH && (!plan || plan->links))
        return NULL;
    record_free(record);
    if (plan)
        plan_free(plan);
    return excess ? excess : "a record is malformed";
}
