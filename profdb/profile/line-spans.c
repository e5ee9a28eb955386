#include "profdb/profile/line-spans.h"

#include "profdb/base/bytes.h"
#include "profdb/graph/graph.h"

#include <libiberty.h>
#include <stdlib.h>
#include <string.h>

/* A later kind is stored as a statement of a block past the graph's last.  */
enum {
    N_STORED_KINDS = MARK_WITHIN + 1
};

static void put_span(struct writer *writer, const struct line_span *span, uint32_t file,
                     uint32_t n_blocks)
{
    put_number(writer, file);
    put_number(writer, span->first);
    put_number(writer, span->n_lines);
    put_word(writer, span->digest, 4);
    put_word(writer, span->file_digest, 4);
    put_number(writer, span->n_marks);
    for (uint32_t i = 0; i < span->n_marks; i++) {
        const struct mark *mark = &span->marks[i];
        uint32_t beyond = mark->kind > MARK_WITHIN ? mark->kind - MARK_WITHIN : 0;
        put_number(writer, (uint64_t)(mark->row - (i ? mark[-1].row : 0)) * N_STORED_KINDS +
                               (beyond ? MARK_STATEMENT : mark->kind));
        put_number(writer, mark->index + (uint64_t)beyond * n_blocks);
    }
}

static void put_call(struct writer *writer, const struct call_mark *call)
{
    put_number(writer, (uint64_t)call->span * N_CALL_KINDS + call->kind);
    put_number(writer, call->row);
    put_number(writer, call->index);
    if (call->kind < CALL_INLINED)
        put_word(writer, call->callee, 4);
    else
        put_number(writer, call->callee);
}

static uint32_t number_of(const char *string, const char **strings, uint32_t *count)
{
    uint32_t number = 0;
    while (number < *count && strcmp(strings[number], string) != 0)
        number++;
    if (number == *count)
        strings[(*count)++] = string;
    return number;
}

void line_spans_store(struct record *record, const struct line_spans *spans)
{
    const char **strings = XNEWVEC(const char *, 2 * (size_t)spans->count + 1);
    strings[0] = record->file;
    uint32_t n_strings = 1;
    struct writer rest = {0}, whole = {0};
    put_number(&rest, spans->count);
    for (const struct line_span *span = spans->items; span < spans->items + spans->count; span++)
        put_span(&rest, span, number_of(span->file, strings, &n_strings), record->graph.n_blocks);
    put_word(&rest, spans->signature, 4);
    for (const struct line_span *span = spans->items; span < spans->items + spans->count; span++) {
        uint32_t name = span->name ? number_of(span->name, strings, &n_strings) : 0;
        put_number(&rest, name);
        if (name)
            put_word(&rest, span->name_hash, 4);
    }
    put_number(&rest, spans->n_calls);
    for (uint32_t i = 0; i < spans->n_calls; i++)
        put_call(&rest, &spans->calls[i]);

    put_number(&whole, n_strings - 1);
    for (uint32_t i = 1; i < n_strings; i++)
        put_string(&whole, strings[i]);
    put_bytes(&whole, rest.data, rest.size);
    record->spans = whole.data;
    record->spans_size = (uint32_t)whole.size;
    free(rest.data);
    free(strings);
}

static void get_marks(struct reader *reader, struct line_span *span, const struct graph *graph)
{
    span->n_marks = get_length(reader);
    span->marks = XNEWVEC(struct mark, span->n_marks);
    for (uint64_t i = 0, row = 0; i < span->n_marks; i++) {
        uint64_t head = get_number(reader);
        uint32_t kind = head % N_STORED_KINDS;
        row += head / N_STORED_KINDS;
        reader->failed |= row >= span->n_lines;
        uint32_t index =
            kind == MARK_SITE ? get_number32(reader)
            : kind == MARK_STATEMENT
                ? get_index(reader, graph->n_blocks * (N_MARK_KINDS - MARK_WITHIN))
                : get_index(reader, kind == MARK_JUMP ? graph->n_arcs : graph->n_blocks);
        if (kind == MARK_STATEMENT && index >= graph->n_blocks) {
            kind = MARK_WITHIN + index / graph->n_blocks;
            index %= graph->n_blocks;
        }
        span->marks[i] = (struct mark){(uint32_t)row, kind, index};
    }
}

static void get_names_and_calls(struct reader *reader, struct line_spans *all,
                                const struct graph *graph)
{
    all->signature = (uint32_t)get_word(reader, 4);
    for (struct line_span *span = all->items; span < all->items + all->count; span++) {
        uint32_t name = get_index(reader, all->n_strings + 1);
        span->name = name ? all->strings[name - 1] : NULL;
        span->name_hash = name ? (uint32_t)get_word(reader, 4) : 0;
    }
    all->n_calls = get_length(reader);
    all->calls = XCNEWVEC(struct call_mark, all->n_calls);
    for (uint32_t i = 0; i < all->n_calls; i++) {
        struct call_mark *call = &all->calls[i];
        uint32_t head = get_index(reader, all->count * N_CALL_KINDS);
        if (reader->failed)
            return;
        call->span = head / N_CALL_KINDS;
        call->kind = head % N_CALL_KINDS;
        call->row = get_index(reader, all->items[call->span].n_lines);
        call->index =
            get_index(reader, call->kind == CALL_INLINED_ON_ARC ? graph->n_arcs : graph->n_blocks);
        call->callee = call->kind < CALL_INLINED ? (uint32_t)get_word(reader, 4)
                                                 : get_index(reader, all->count);
    }
}

struct line_spans line_spans_of(const struct record *record)
{
    struct line_spans all = {0};
    if (!record->spans_size)
        return all;
    struct reader reader = reader_of(record->spans, record->spans_size);
    all.n_strings = get_length(&reader);
    all.strings = XNEWVEC(char *, all.n_strings);
    for (uint32_t i = 0; i < all.n_strings; i++)
        all.strings[i] = get_string(&reader);
    all.count = get_length(&reader);
    all.items = XCNEWVEC(struct line_span, all.count);
    for (struct line_span *span = all.items; span < all.items + all.count; span++) {
        uint32_t file = get_index(&reader, all.n_strings + 1);
        span->file = file ? all.strings[file - 1] : record->file;
        span->first = get_number32(&reader);
        span->n_lines = get_number32(&reader);
        span->digest = (uint32_t)get_word(&reader, 4);
        span->file_digest = (uint32_t)get_word(&reader, 4);
        get_marks(&reader, span, &record->graph);
    }
    if (reader_left(&reader))
        get_names_and_calls(&reader, &all, &record->graph);
    if (reader.failed || reader_left(&reader))
        line_spans_free(&all);
    return all;
}

void line_spans_free(struct line_spans *spans)
{
    for (uint32_t i = 0; i < spans->count; i++)
        free(spans->items[i].marks);
    for (uint32_t i = 0; i < spans->n_strings; i++)
        free(spans->strings[i]);
    free(spans->items);
    free(spans->calls);
    free(spans->strings);
    *spans = (struct line_spans){0};
}
