/* The tracefile of geninfo(1).  */
#include "profdb/base/compare.h"
#include "profdb/graph/graph.h"
#include "profdb/profile/line-spans.h"
#include "profdb/profile/profile.h"
#include "profdb/profile/record.h"
#include "profdb/tool/cli.h"
#include "profdb/tool/output.h"
#include "profdb/tool/view/export.h"
#include "profdb/tool/view/margins.h"
#include "profdb/tool/view/sources.h"

#include <inttypes.h>
#include <libiberty.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct function {
    const struct source_file *file;
    const char *name;
    uint32_t line;
    uint64_t entries;
};

struct functions {
    const struct function *next, *end;
};

/* In the order in which the files are printed.  */
static int by_file_and_name(const void *left, const void *right)
{
    const struct function *a = left, *b = right;
    int order = strcmp(a->file->path, b->file->path);
    order = order ? order : strcmp(a->name, b->name);
    return order ? order : ORDER(a->line, b->line);
}

static void print_functions(const struct source_file *file, struct functions *functions)
{
    size_t found = 0, hit = 0;
    while (functions->next < functions->end && functions->next->file == file) {
        const struct function *first = functions->next;
        uint64_t entries = 0;
        for (; functions->next < functions->end && functions->next->file == file &&
               strcmp(functions->next->name, first->name) == 0;
             functions->next++)
            entries = count_add(entries, functions->next->entries);
        char *name = printable(first->name);
        printf("FN:%" PRIu32 ",%s\nFNDA:%" PRIu64 ",%s\n", first->line, name, entries, name);
        free(name);
        found++;
        hit += entries > 0;
    }
    printf("FNF:%zu\nFNH:%zu\n", found, hit);
}

static void print_branches(const struct source_file *file)
{
    size_t found = 0, hit = 0;
    for (uint32_t line = 1; line <= file->text.n_lines; line++) {
        const struct margin *margin = &file->margins[line];
        for (uint32_t i = 0; i < margin->n_ways; i++, found++) {
            printf("BRDA:%" PRIu32 ",%" PRIu32 ",%" PRIu32 ",", line, margin->ways[i].test, i);
            printf(margin->count ? "%" PRIu64 "\n" : "-\n", margin->ways[i].count);
            hit += margin->ways[i].count > 0;
        }
    }
    printf("BRF:%zu\nBRH:%zu\n", found, hit);
}

static int print_file(splay_tree_node node, void *functions)
{
    const struct source_file *file = (const struct source_file *)node->value;
    if (!file->margins)
        return 0;
    printf("TN:\nSF:%s\n", file->path);
    print_functions(file, functions);
    print_branches(file);
    size_t found = 0, hit = 0;
    for (uint32_t line = 1; line <= file->text.n_lines; line++)
        if (file->margins[line].is_code) {
            printf("DA:%" PRIu32 ",%" PRIu64 "\n", line, file->margins[line].count);
            found++;
            hit += file->margins[line].count > 0;
        }
    printf("LF:%zu\nLH:%zu\nend_of_record\n", found, hit);
    return 0;
}

static struct place add_span(struct sources *sources, const struct record *record,
                             const struct line_span *span)
{
    struct place place = sources_locate(sources, span);
    if (place.file && strpbrk(place.file->path, "\r\n"))
        return (struct place){.problem = "has a name of two lines"};
    if (place.file && !place.file->margins)
        place.file->margins = XCNEWVEC(struct margin, place.file->text.n_lines + 1);
    if (place.file)
        margins_add(place.file->margins + place.first, record, span, place.first);
    return place;
}

void export_lcov(const struct profile *profile, struct sources *sources)
{
    struct function *all = XNEWVEC(struct function, profile->n_records);
    size_t n_found = 0;
    struct lost_sources lost = {0};
    for (const struct record *record = profile->records;
         record < profile->records + profile->n_records; record++) {
        struct line_spans spans = line_spans_of(record);
        struct place own = spans.count ? add_span(sources, record, spans.items)
                                       : sources_locate_own(sources, &spans);
        for (uint32_t i = 1; i < spans.count; i++)
            add_span(sources, record, &spans.items[i]);
        note_if_lost(&lost, record, own);
        if (own.file) {
            uint32_t line = line_now(own, &spans, record->line);
            all[n_found++] = (struct function){own.file, record->name, line ? line : own.first,
                                               record_entry_count(record)};
        }
        line_spans_free(&spans);
    }
    warn_of_lost_sources(&lost);
    if (!n_found)
        die("no source was found as it was in training; say where with --source");
    if (count_samples(profile))
        fputs("arcprof: the profile is from samples, so a line with no count may still have run\n",
              stderr);
    qsort(all, n_found, sizeof *all, by_file_and_name);
    splay_tree_foreach(sources->files, print_file, &(struct functions){all, all + n_found});
    free(all);
}
