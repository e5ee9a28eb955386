#include "profdb/profile/line-spans.h"

#include "profdb/base/bytes.h"
#include "profdb/graph/graph.h"

#include <libiberty.h>
#include <stdlib.h>
#include <string.h>

static void put_span(struct writer *writer, const struct line_span *span, uint32_t file)
{
    put_number(writer, file);
    put_number(writer, span->first);
    put_number(writer, span->n_lines);
    put_word(writer, span->digest, 4);
    put_word(writer, span->file_digest, 4);
    put_number(writer, span->n_marks);
    for (uint32_t i = 0; i < span->n_marks; i++) {
        const struct mark *mark = &span->marks[i];
        put_number(writer,
                   (uint64_t)(mark->row - (i ? mark[-1].row : 0)) * N_MARK_KINDS + mark->kind);
        put_number(writer, mark->index);
    }
}

void line_spans_store(struct record *record, const struct line_span *items, uint32_t count)
{
    const char **files = XNEWVEC(const char *, count + 1);
    files[0] = record->file;
    uint32_t n_files = 1;
    struct writer list = {0}, whole = {0};
    put_number(&list, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t file = 0;
        while (file < n_files && strcmp(files[file], items[i].file) != 0)
            file++;
        if (file == n_files)
            files[n_files++] = items[i].file;
        put_span(&list, &items[i], file);
    }
    put_number(&whole, n_files - 1);
    for (uint32_t i = 1; i < n_files; i++)
        put_string(&whole, files[i]);
    put_bytes(&whole, list.data, list.size);
    record->spans = whole.data;
    record->spans_size = (uint32_t)whole.size;
    free(list.data);
    free(files);
}

static void get_marks(struct reader *reader, struct line_span *span, const struct graph *graph)
{
    span->n_marks = get_length(reader);
    span->marks = XNEWVEC(struct mark, span->n_marks);
    for (uint64_t i = 0, row = 0; i < span->n_marks; i++) {
        uint64_t head = get_number(reader);
        uint32_t kind = head % N_MARK_KINDS;
        row += head / N_MARK_KINDS;
        reader->failed |= row >= span->n_lines;
        span->marks[i] = (struct mark){
            (uint32_t)row, kind,
            kind == MARK_SITE
                ? get_number32(reader)
                : get_index(reader, kind == MARK_JUMP ? graph->n_arcs : graph->n_blocks)};
    }
}

struct line_spans line_spans_of(const struct record *record)
{
    struct line_spans all = {0};
    if (!record->spans_size)
        return all;
    struct reader reader = reader_of(record->spans, record->spans_size);
    all.n_files = get_length(&reader);
    all.files = XNEWVEC(char *, all.n_files);
    for (uint32_t i = 0; i < all.n_files; i++)
        all.files[i] = get_string(&reader);
    all.count = get_length(&reader);
    all.items = XCNEWVEC(struct line_span, all.count);
    for (struct line_span *span = all.items; span < all.items + all.count; span++) {
        uint32_t file = get_index(&reader, all.n_files + 1);
        span->file = file ? all.files[file - 1] : record->file;
        span->first = get_number32(&reader);
        span->n_lines = get_number32(&reader);
        span->digest = (uint32_t)get_word(&reader, 4);
        span->file_digest = (uint32_t)get_word(&reader, 4);
        get_marks(&reader, span, &record->graph);
    }
    if (reader.failed || reader_left(&reader))
        line_spans_free(&all);
    return all;
}

void line_spans_free(struct line_spans *spans)
{
    for (uint32_t i = 0; i < spans->count; i++)
        free(spans->items[i].marks);
    for (uint32_t i = 0; i < spans->n_files; i++)
        free(spans->files[i]);
    free(spans->items);
    free(spans->files);
    *spans = (struct line_spans){0};
}
