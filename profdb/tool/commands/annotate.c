/* arcprof annotate: a source file, with its profile in the margin.  */
#include "profdb/base/names.h"
#include "profdb/base/source-text.h"
#include "profdb/profile/line-spans.h"
#include "profdb/profile/profile.h"
#include "profdb/profile/record.h"
#include "profdb/store/folder.h"
#include "profdb/tool/cli.h"
#include "profdb/tool/commands/commands.h"
#include "profdb/tool/files.h"
#include "profdb/tool/function-index.h"
#include "profdb/tool/json.h"
#include "profdb/tool/output.h"
#include "profdb/tool/view/line-counts.h"
#include "profdb/tool/view/margins.h"
#include "profdb/tool/view/sources.h"

#include <inttypes.h>
#include <libiberty.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    NOTE_WIDTH = 26
};

/* Lines are coloured from these shares of the profile's greatest count.  */
static const double hot_share = 0.1, warm_share = 0.001;

struct annotation {
    const char *path;
    struct source_text text;
    struct margin *margins;
    struct sources others;
    size_t n_placed;
    struct paths changed; /* The functions whose text is not there.  */
};

/* A recorded path is relative to wherever the compiler ran.  */
static bool is_end_of(const char *recorded, const char *real)
{
    while (strncmp(recorded, "../", 3) == 0)
        recorded += 3;
    size_t length = strlen(recorded), whole = strlen(real);
    return length < whole && real[whole - length - 1] == '/' &&
           strcmp(real + whole - length, recorded) == 0;
}

/* To another file of the same name, which may have a function alike.  */
static bool belongs_elsewhere(struct annotation *annotation, const struct line_span *span,
                              const char *real)
{
    if (is_file_of(span, &annotation->text))
        return false;
    const struct source_file *other = sources_locate(&annotation->others, span).file;
    return other && (is_file_of(span, &other->text) || !is_end_of(span->file, real)) &&
           strcmp(other->path, real) != 0 && is_end_of(span->file, other->path);
}

static void note_change(struct annotation *annotation, const struct record *record, bool is_own,
                        const struct line_span *span)
{
    char *name = is_own ? demangled_name(record) : xstrdup("a function that was inlined");
    char *text = xasprintf("%s (then at line %" PRIu32 ")", name, span->first);
    free(name);
    for (size_t i = 0; i < annotation->changed.count; i++)
        if (strcmp(annotation->changed.items[i], text) == 0) {
            free(text);
            return;
        }
    paths_add(&annotation->changed, text);
}

static void add_record(struct annotation *annotation, const struct record *record, const char *real)
{
    struct line_spans spans = line_spans_of(record);
    struct line_counter counter = {.record = record};
    for (const struct line_span *span = spans.items; span < spans.items + spans.count; span++) {
        const char *name = lbasename(span->file);
        if (strcmp(name, lbasename(annotation->path)) != 0 && strcmp(name, lbasename(real)) != 0)
            continue;
        if (belongs_elsewhere(annotation, span, real))
            continue;
        uint32_t first =
            source_text_find(&annotation->text, span->first, span->n_lines, span->digest);
        annotation->n_placed += first > 0;
        if (first)
            margins_add(annotation->margins + first, &counter, span, first);
        else if (is_end_of(span->file, real))
            note_change(annotation, record, span == spans.items, span);
    }
    line_counter_free(&counter);
    line_spans_free(&spans);
}

static const char *colour_of(const struct margin *margin, const struct summary *summary)
{
    double share = (double)margin->count / (double)summary->max_count;
    return !margin_has_count(margin) ? ""
           : !margin->count          ? "\033[34m"
           : share >= hot_share      ? "\033[1;31m"
           : share >= warm_share     ? "\033[33m"
                                     : "";
}

static void print_line(const struct annotation *annotation, uint32_t line,
                       const struct paths *notes, const char *colour)
{
    const struct margin *margin = &annotation->margins[line];
    char count[32] = "";
    if (margin_has_count(margin))
        snprintf(count, sizeof count,
                 margin->is_estimated ? "~%" PRIu64
                 : margin->count      ? "%" PRIu64
                                      : "never",
                 margin->count);
    size_t n_beside = notes->count && strlen(notes->items[0]) <= NOTE_WIDTH;
    printf("%s%13s  %-*s %6" PRIu32 " | %s%s\n", colour, count, NOTE_WIDTH,
           n_beside ? notes->items[0] : "", line, annotation->text.lines[line],
           *colour ? "\033[0m" : "");
    for (size_t i = n_beside; i < notes->count; i++)
        printf("%13s  %-*s |\n", "", NOTE_WIDTH + 7, on_one_line(notes->items[i]));
}

static void add_line(json_object *lines, const struct margin *margin, uint32_t line,
                     const struct paths *notes)
{
    json_object *object = json_add_object(lines);
    json_put_count(object, "line", line);
    json_put_count(object, "count", margin->count);
    json_put_texts(object, "notes", notes);
    json_object *ways = json_put_array(object, "branches");
    for (uint32_t i = 0; i < margin->n_ways; i++) {
        json_object *way = json_add_object(ways);
        json_put_count(way, "test", margin->ways[i].test);
        json_put_count(way, "to_line", margin->ways[i].target);
        json_put_count(way, "count", margin->ways[i].count);
    }
}

static void print_annotation(const struct annotation *annotation, const struct profile *profile,
                             bool json)
{
    struct function_index index = function_index_of(profile);
    struct summary summary = profile_summary(profile);
    const char *no_colour = getenv("NO_COLOR");
    bool has_colour = isatty(STDOUT_FILENO) && (!no_colour || !*no_colour);
    json_object *root = json_object_new_object(), *lines = json_put_array(root, "lines");
    json_put_texts(root, "changed", &annotation->changed);
    for (uint32_t line = 1; line <= annotation->text.n_lines; line++) {
        const struct margin *margin = &annotation->margins[line];
        struct paths notes = {0};
        margin_notes(margin, &index, &notes);
        if (!json)
            print_line(annotation, line, &notes, has_colour ? colour_of(margin, &summary) : "");
        else if (margin_has_count(margin))
            add_line(lines, margin, line, &notes);
        paths_free(&notes);
    }
    if (json)
        json_print(root);
    else
        json_object_put(root);
    free(index.entries);
}

static int run(int argc, char **argv)
{
    bool json = take_json_option(argc, argv);
    char **operands = take_operands(argc, argv, 2, 2), *error;
    struct profile profile = load_profile(operands[0]);
    struct annotation annotation = {.path = operands[1], .others = sources_under(NULL, NULL)};
    if (!source_text_read(&annotation.text, annotation.path, &error))
        die("%s", error);
    annotation.margins = XCNEWVEC(struct margin, annotation.text.n_lines + 1);
    char *real = lrealpath(annotation.path);
    for (size_t i = 0; i < profile.n_records; i++)
        add_record(&annotation, &profile.records[i], real);

    if (annotation.n_placed)
        print_annotation(&annotation, &profile, json);
    fflush(stdout);
    for (size_t i = 0; i < annotation.changed.count; i++)
        fprintf(stderr, "arcprof: %s: changed since training, so not annotated: %s\n",
                annotation.path, annotation.changed.items[i]);
    if (!annotation.n_placed)
        die(annotation.changed.count ? "%s: all of its functions have changed; train %s again"
                                     : "%s: none of its functions is in %s",
            annotation.path, operands[0]);
    free(real);
    sources_free(&annotation.others);
    paths_free(&annotation.changed);
    margins_free(annotation.margins, annotation.text.n_lines + 1);
    source_text_free(&annotation.text);
    profile_free(&profile);
    return EXIT_SUCCESS;
}

const struct command annotate_command = {
    "annotate", "[--json] DB FILE", "Print a source file with its counts, branches and values",
    "The margin says how often each line ran, to which lines its tests went, and the usual values\n"
    "of its arguments, call targets, divisors and sizes.  A count with ~ is an estimate.\n"
    "A function that has moved is followed.  One that was edited is named, and left blank.\n",
    run};
