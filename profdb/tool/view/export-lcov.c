/* The tracefile of geninfo(1).  From version 2, genhtml takes a function to end where the next one
   starts, and refuses counts of functions, lines and branches that do not fit each other.  */
#include "profdb/base/compare.h"
#include "profdb/graph/graph.h"
#include "profdb/profile/line-spans.h"
#include "profdb/profile/profile.h"
#include "profdb/profile/record.h"
#include "profdb/tool/cli.h"
#include "profdb/tool/output.h"
#include "profdb/tool/view/export.h"
#include "profdb/tool/view/line-counts.h"
#include "profdb/tool/view/listing.h"
#include "profdb/tool/view/margins.h"
#include "profdb/tool/view/sources.h"

#include <inttypes.h>
#include <libiberty.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct function {
    struct source_file *file;
    char *name;
    uint32_t line, last_line;
    uint64_t entries;
    bool is_unknown; /* No line tells whether it ran.  */
};

struct functions {
    struct function *next, *end;
};

/* In the order in which the files are printed.  */
static int by_file_and_name(const void *left, const void *right)
{
    const struct function *a = left, *b = right;
    int order = strcmp(a->file->path, b->file->path);
    order = order ? order : strcmp(a->name, b->name);
    return order ? order : ORDER(a->line, b->line);
}

static int by_line(const void *left, const void *right)
{
    const struct function *a = left, *b = right;
    return a->line != b->line ? ORDER(a->line, b->line) : strcmp(a->name, b->name);
}

/* Sums the bodies of one function, and tells overloads apart.  Returns how many are left.  */
static size_t make_names_unique(struct function *all, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (kept && by_line(&all[kept - 1], &all[i]) == 0) {
            all[kept - 1].entries = count_add(all[kept - 1].entries, all[i].entries);
            free(all[i].name);
        } else {
            all[kept++] = all[i];
        }
    }
    for (size_t i = kept; i-- > 1;)
        if (strcmp(all[i].name, all[i - 1].name) == 0) {
            char *name = xasprintf("%s:%" PRIu32, all[i].name, all[i].line);
            free(all[i].name);
            all[i].name = name;
        }
    return kept;
}

static bool has_line_that_ran(const struct source_file *file, uint32_t first, uint32_t end)
{
    while (first < end && !(margin_has_count(&file->margins[first]) && file->margins[first].count))
        first++;
    return first < end;
}

/* For the COUNT functions that start at one line, with the next at line END.  Returns whether
   genhtml will take them to start there.  */
static bool fit_to_lines(struct function *all, size_t count, uint32_t end)
{
    uint64_t entries = 0;
    for (size_t i = 0; i < count; i++)
        entries = count_add(entries, all[i].entries);
    struct margin *head = &all->file->margins[all->line];
    if (head->is_partial && !entries) {
        for (size_t i = 0; i < count; i++)
            all[i].is_unknown = true;
        return false;
    }
    if (head->is_partial || !head->count) {
        head->is_partial = false;
        head->is_code = true;
        head->count = entries;
    }
    if (entries || !has_line_that_ran(all->file, all->line, end))
        return true;
    /* It was running when counting began, or samples missed its start.  */
    if (has_line_that_ran(all->file, all->line + 1, all->last_line < end ? all->last_line : end)) {
        all->entries = 1;
        return true;
    }
    /* It lies within another.  By this name genhtml knows that.  */
    for (size_t i = 0; i < count; i++)
        all[i].name = reconcat(all[i].name, all[i].name, " {lambda()}", NULL);
    return false;
}

static void print_functions(const struct source_file *file, struct functions *functions)
{
    struct function *all = functions->next;
    while (functions->next < functions->end && functions->next->file == file)
        functions->next++;
    size_t count = make_names_unique(all, (size_t)(functions->next - all));
    qsort(all, count, sizeof *all, by_line);
    uint32_t next_line = file->text.n_lines + 1;
    for (size_t end = count, first = end; end > 0; end = first) {
        while (first > 0 && all[first - 1].line == all[end - 1].line)
            first--;
        next_line = fit_to_lines(all + first, end - first, next_line) ? all[first].line : next_line;
    }
    size_t found = 0, hit = 0;
    for (const struct function *each = all; each < all + count; each++) {
        if (!each->is_unknown)
            printf("FN:%" PRIu32 ",%s\nFNDA:%" PRIu64 ",%s\n", each->line, each->name,
                   each->entries, each->name);
        found += !each->is_unknown;
        hit += !each->is_unknown && each->entries;
        free(each->name);
    }
    printf("FNF:%zu\nFNH:%zu\n", found, hit);
}

static void print_branches(const struct source_file *file)
{
    size_t found = 0, hit = 0;
    for (uint32_t line = 1; line <= file->text.n_lines; line++) {
        const struct margin *margin = &file->margins[line];
        size_t n_taken = 0;
        for (uint32_t i = 0; i < margin->n_ways; i++)
            n_taken += margin->ways[i].count > 0;
        if (!margin_has_count(margin) || !margin->count != !n_taken)
            continue;
        for (uint32_t i = 0; i < margin->n_ways; i++, found++) {
            printf("BRDA:%" PRIu32 ",%" PRIu32 ",%" PRIu32 ",", line, margin->ways[i].test, i);
            printf(margin->count ? "%" PRIu64 "\n" : "-\n", margin->ways[i].count);
        }
        hit += n_taken;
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
        if (margin_has_count(&file->margins[line])) {
            printf("DA:%" PRIu32 ",%" PRIu64 "\n", line, file->margins[line].count);
            found++;
            hit += file->margins[line].count > 0;
        }
    printf("LF:%zu\nLH:%zu\nend_of_record\n", found, hit);
    return 0;
}

static bool has_writable_place(const struct listed_function *function)
{
    return function->place.file && !strpbrk(function->place.file->path, "\r\n");
}

static void add_lines(const struct listing *listing, size_t r)
{
    const struct listed_record *own = &listing->records[r];
    struct line_counter counter = {.record = &listing->profile->records[r]};
    for (uint32_t s = 0; s < own->spans.count; s++) {
        if (own->functions[s] == NO_FUNCTION ||
            !has_writable_place(&listing->functions[own->functions[s]]))
            continue;
        struct place place = listing->functions[own->functions[s]].place;
        if (!place.file->margins)
            place.file->margins = XCNEWVEC(struct margin, place.file->text.n_lines + 1);
        margins_add(place.file->margins + place.first, &counter, &own->spans.items[s], place.first);
    }
    line_counter_free(&counter);
}

void export_lcov(const struct profile *profile, struct sources *sources)
{
    struct listing listing = listing_of(profile, sources);
    for (size_t r = 0; r < profile->n_records; r++)
        add_lines(&listing, r);
    struct function *all = XNEWVEC(struct function, listing.count);
    size_t n_found = 0;
    for (size_t f = 0; f < listing.count; f++) {
        const struct listed_function *each = &listing.functions[f];
        if (has_writable_place(each))
            all[n_found++] = (struct function){
                each->place.file,     printable(each->record ? each->record->name : each->name),
                listed_line(each),    each->place.first + each->n_lines - 1,
                listed_entries(each), false};
        else if (each->place.file && each->record)
            note_if_lost(&listing.lost, each->record,
                         (struct place){.problem = "has a name of two lines"});
    }
    warn_of_lost_sources(&listing.lost);
    if (!n_found)
        die("no source was found as it was in training; say where with --source");
    if (count_samples(profile))
        fputs("arcprof: the profile is from samples, so a line with no count may still have run\n",
              stderr);
    qsort(all, n_found, sizeof *all, by_file_and_name);
    splay_tree_foreach(sources->files, print_file, &(struct functions){all, all + n_found});
    free(all);
    listing_free(&listing);
}
