#include "profdb/store/passages.h"

#include <libiberty.h>
#include <stdlib.h>
#include <string.h>

static void put_passage(struct writer *writer, const struct passage *passage, uint32_t file)
{
    put_number(writer, file);
    put_number(writer, passage->first);
    put_number(writer, passage->n_lines);
    put_word(writer, passage->digest, 4);
    put_word(writer, passage->file_digest, 4);
    put_number(writer, passage->n_marks);
    for (uint32_t i = 0; i < passage->n_marks; i++) {
        const struct mark *mark = &passage->marks[i];
        put_number(writer,
                   (uint64_t)(mark->row - (i ? mark[-1].row : 0)) * N_MARK_KINDS + mark->kind);
        put_number(writer, mark->index);
    }
}

void passages_store(struct record *record, const struct passage *items, uint32_t count)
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
        put_passage(&list, &items[i], file);
    }
    put_number(&whole, n_files - 1);
    for (uint32_t i = 1; i < n_files; i++)
        put_string(&whole, files[i]);
    put_bytes(&whole, list.data, list.size);
    record->passages = whole.data;
    record->passages_size = (uint32_t)whole.size;
    free(list.data);
    free(files);
}

static void get_marks(struct reader *reader, struct passage *passage, const struct graph *graph)
{
    passage->n_marks = get_length(reader);
    passage->marks = XNEWVEC(struct mark, passage->n_marks);
    for (uint64_t i = 0, row = 0; i < passage->n_marks; i++) {
        uint64_t head = get_number(reader);
        uint32_t kind = head % N_MARK_KINDS;
        row += head / N_MARK_KINDS;
        reader->failed |= row >= passage->n_lines;
        passage->marks[i] = (struct mark){
            (uint32_t)row, kind,
            kind == MARK_SITE
                ? get_number32(reader)
                : get_index(reader, kind == MARK_JUMP ? graph->n_arcs : graph->n_blocks)};
    }
}

struct passages passages_of(const struct record *record)
{
    struct passages all = {0};
    if (!record->passages_size)
        return all;
    struct reader reader = reader_of(record->passages, record->passages_size);
    all.n_files = get_length(&reader);
    all.files = XNEWVEC(char *, all.n_files);
    for (uint32_t i = 0; i < all.n_files; i++)
        all.files[i] = get_string(&reader);
    all.count = get_length(&reader);
    all.items = XCNEWVEC(struct passage, all.count);
    for (struct passage *passage = all.items; passage < all.items + all.count; passage++) {
        uint32_t file = get_index(&reader, all.n_files + 1);
        passage->file = file ? all.files[file - 1] : record->file;
        passage->first = get_number32(&reader);
        passage->n_lines = get_number32(&reader);
        passage->digest = (uint32_t)get_word(&reader, 4);
        passage->file_digest = (uint32_t)get_word(&reader, 4);
        get_marks(&reader, passage, &record->graph);
    }
    if (reader.failed || reader_left(&reader))
        passages_free(&all);
    return all;
}

void passages_free(struct passages *passages)
{
    for (uint32_t i = 0; i < passages->count; i++)
        free(passages->items[i].marks);
    for (uint32_t i = 0; i < passages->n_files; i++)
        free(passages->files[i]);
    free(passages->items);
    free(passages->files);
    *passages = (struct passages){0};
}
