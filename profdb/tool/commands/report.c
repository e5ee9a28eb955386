/* arcprof report: one page of HTML.  It holds the profile as JSON, which report.js shows.  */
#include "profdb/base/bytes.h"
#include "profdb/base/compare.h"
#include "profdb/graph/graph.h"
#include "profdb/profile/line-spans.h"
#include "profdb/profile/profile.h"
#include "profdb/profile/record.h"
#include "profdb/store/folder.h"
#include "profdb/store/remarks.h"
#include "profdb/tool/binaries.h"
#include "profdb/tool/cli.h"
#include "profdb/tool/commands/commands.h"
#include "profdb/tool/draft.h"
#include "profdb/tool/files.h"
#include "profdb/tool/function-index.h"
#include "profdb/tool/functions.h"
#include "profdb/tool/json.h"
#include "profdb/tool/outcomes.h"
#include "profdb/tool/output.h"
#include "profdb/tool/sites.h"
#include "profdb/tool/view/call-sites.h"
#include "profdb/tool/view/margins.h"
#include "profdb/tool/view/sources.h"

#include <libiberty.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EMBED(name, file)                                                                          \
    __asm__(".pushsection .rodata\n" #name ":\n.incbin \"profdb/tool/view/" file                   \
            "\"\n.byte 0\n.popsection");                                                           \
    extern const char(name)[] __attribute__((visibility("hidden")))

EMBED(page_body, "report.html");
EMBED(page_style, "report.css");
EMBED(graph_script, "flow-graph.js");
EMBED(page_script, "report.js");

struct report {
    const struct profile *profile;
    struct summary summary;
    struct function_index index;
    struct call_sites calls;
    struct sources sources;
    struct lost_sources lost;
    struct record_outcome *outcomes; /* Null if no binary was named.  */
    struct remark *remarks;
    size_t n_remarks;
};

static int by_function(const void *left, const void *right)
{
    return ORDER(((const struct remark *)left)->key, ((const struct remark *)right)->key);
}

static int by_place(const void *left, const void *right)
{
    const struct remark *a = left, *b = right;
    return a->key != b->key     ? by_function(a, b)
           : a->line != b->line ? ORDER(a->line, b->line)
                                : strcmp(a->text, b->text);
}

static void read_binaries(struct report *report, char **paths)
{
    struct binaries binaries = {0};
    for (; *paths; paths++)
        if (!binaries_read(&binaries, *paths))
            fprintf(stderr, "arcprof: %s: built without arcprof's flags\n", *paths);
    report->outcomes = find_outcomes(report->profile, &binaries);
    struct writer all = {0};
    struct reader reader = reader_of(binaries.remarks.data, binaries.remarks.size);
    for (struct remark remark; next_remark(&reader, &remark);)
        put_bytes(&all, &remark, sizeof remark);
    report->remarks = (struct remark *)all.data;
    if ((report->n_remarks = all.size / sizeof(struct remark)))
        qsort(report->remarks, report->n_remarks, sizeof(struct remark), by_place);
    binaries_free(&binaries);
}

static json_object *add_row(json_object *array, const uint64_t *numbers, size_t count)
{
    json_object *row = json_object_new_array_ext((int)count + 1);
    for (size_t i = 0; i < count; i++)
        json_object_array_add(row, json_object_new_uint64(numbers[i]));
    json_object_array_add(array, row);
    return row;
}

static void put_outcome(json_object *function, const struct report *report, size_t index)
{
    const struct record *record = &report->profile->records[index];
    json_put_text(function, "status", outcome_name(&report->outcomes[index]));
    json_put_share(function, "recovered", report->outcomes[index].recovered);
    json_object *list = json_put_array(function, "remarks");
    struct remark key = {.key = remark_key(record->name, record->file)};
    const struct remark *first =
        report->n_remarks
            ? bsearch(&key, report->remarks, report->n_remarks, sizeof key, by_function)
            : NULL;
    while (first && first > report->remarks && first[-1].key == key.key)
        first--;
    /* Each unit that has an inline function says the same of it.  */
    for (const struct remark *next = first;
         first && next < report->remarks + report->n_remarks && next->key == key.key; next++)
        if (next == first || by_place(next, next - 1) != 0)
            json_object_array_add(add_row(list, &(uint64_t){next->line}, 1), json_text(next->text));
}

/* Each row is a line's count and its notes.  Each mark is a block and one of its lines.  */
static void put_source(json_object *function, const struct report *report,
                       const struct record *record, const struct line_span *span,
                       struct place place)
{
    struct margin *margins = XCNEWVEC(struct margin, span->n_lines);
    margins_add(margins, record, span, place.first);
    json_object *rows = json_put_array(function, "rows"),
                *marks = json_put_array(function, "marks");
    struct writer text = {0};
    for (uint32_t i = 0; i < span->n_lines; i++) {
        const char *line = place.file->text.lines[place.first + i];
        put_bytes(&text, line, strlen(line));
        put_word(&text, i + 1 < span->n_lines ? '\n' : '\0', 1);
        if (!margins[i].is_code)
            continue;
        json_object *row = add_row(rows, (uint64_t[]){place.first + i, margins[i].count}, 2);
        struct paths notes = {0};
        margin_notes(&margins[i], &report->index, &notes);
        for (size_t n = 0; n < notes.count; n++)
            json_object_array_add(row, json_text(notes.items[n]));
        paths_free(&notes);
    }
    for (uint32_t i = 0, n_marks = graph_weight(&record->graph) ? span->n_marks : 0; i < n_marks;
         i++)
        if (mark_has_code(&span->marks[i]))
            add_row(marks, (uint64_t[]){span->marks[i].index, place.first + span->marks[i].row}, 2);
    json_put_count(function, "first", place.first);
    json_put_text(function, "text", (const char *)text.data);
    free(text.data);
    margins_free(margins, span->n_lines);
}

static void put_graph(json_object *function, const struct graph *graph,
                      const struct summary *summary)
{
    json_object *counts = json_put_array(function, "counts"),
                *arcs = json_put_array(function, "arcs");
    for (uint32_t b = 0; b < graph->n_blocks; b++)
        json_object_array_add(counts, json_object_new_uint64(graph->blocks[b].count));
    for (const struct arc *arc = graph->arcs; arc < graph->arcs + graph->n_arcs; arc++)
        add_row(arcs, (uint64_t[]){arc->from, arc->to, arc->count}, 3);
    json_put_traces(function, graph, summary);
}

static json_object *describe(struct report *report, size_t index, json_object *functions)
{
    const struct record *record = &report->profile->records[index];
    json_object *function = json_add_function(functions, record);
    uint64_t weight = graph_weight(&record->graph);
    json_put_count(function, "weight", weight);
    json_put_count(function, "entry", record_entry_count(record));
    json_put_count(function, "blocks", record->graph.n_blocks - GRAPH_FIRST_BLOCK);
    json_put_count(function, "blocks_run", blocks_that_ran(&record->graph));
    json_put_count(function, "hot", summary_is_hot(&report->summary, weight));
    json_put_count(function, "estimated", (record->flags & RECORD_ESTIMATED) != 0);
    if (weight) {
        put_graph(function, &record->graph, &report->summary);
        json_put_sites(function, &report->index, record);
    }
    json_object *calls = json_put_array(function, "calls");
    for (size_t s = report->calls.first[index]; s < report->calls.first[index + 1];) {
        uint64_t callee = report->calls.items[s].callee;
        add_row(calls, (uint64_t[]){callee, sum_calls_to_callee(&report->calls, &s)}, 2);
    }
    if (report->outcomes)
        put_outcome(function, report, index);

    struct line_spans spans = line_spans_of(record);
    struct place place = sources_locate_own(&report->sources, &spans);
    note_if_lost(&report->lost, record, place);
    if (place.file)
        put_source(function, report, record, spans.items, place);
    else
        json_put_text(function, "problem", place.problem);
    line_spans_free(&spans);
    return function;
}

/* With no "<" in it, nothing can end the element that holds it.  */
static void print_embedded(json_object *object)
{
    const char *text = json_object_to_json_string_ext(object, JSON_C_TO_STRING_NOSLASHESCAPE);
    for (size_t plain; *text; text += plain + (text[plain] != '\0')) {
        fwrite(text, 1, plain = strcspn(text, "<"), stdout);
        fputs(text[plain] ? "\\u003c" : "", stdout);
    }
    json_object_put(object);
}

static void print_page(struct report *report, const char *title)
{
    printf("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
           "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
           "<title>arcprof</title>\n<style>\n%s</style>\n</head>\n<body>\n%s"
           "<script type=\"application/json\" id=\"profile\">[",
           page_style, page_body);
    json_object *totals = json_object_new_object();
    json_put_text(totals, "title", title);
    json_put_count(totals, "runs", report->profile->training.runs);
    json_put_count(totals, "samples", count_samples(report->profile));
    json_put_count(totals, "weight", report->summary.weight);
    json_put_count(totals, "built", report->outcomes != NULL);
    print_embedded(totals);
    /* One at a time, so that memory is that of the largest.  */
    for (size_t i = 0; i < report->profile->n_records; i++) {
        json_object *holder = json_object_new_array();
        fputs(",\n", stdout);
        print_embedded(json_object_get(describe(report, i, holder)));
        json_object_put(holder);
    }
    printf("]</script>\n<script>\n%s</script>\n<script>\n%s</script>\n</body>\n</html>\n",
           graph_script, page_script);
}

static int run(int argc, char **argv)
{
    static const struct option options[] = {
        {"output", required_argument, NULL, 'o'}, SOURCE_OPTION, HELP_OPTION, {0}};
    const char *output = NULL, *root = NULL;
    for (int option; (option = next_option(argc, argv, "ho:", options)) != -1;)
        *(option == 'o' ? &output : &root) = optarg;
    char **operands = take_operands(argc, argv, 1, argc);
    if (!output)
        usage_error("-o must name the page to write");

    struct profile profile = load_profile(operands[0]);
    struct report report = {&profile, profile_summary(&profile), function_index_of(&profile),
                            call_sites_of(&profile), .sources = sources_under(root, output)};
    if (operands[1])
        read_binaries(&report, operands + 1);
    struct draft draft = start_draft(output, operands);
    print_page(&report, operands[0]);
    finish_draft(&draft);
    warn_of_lost_sources(&report.lost);

    for (size_t i = 0; i < report.n_remarks; i++)
        free(report.remarks[i].text);
    free(report.remarks);
    free(report.outcomes);
    free(report.index.entries);
    call_sites_free(&report.calls);
    sources_free(&report.sources);
    profile_free(&profile);
    return EXIT_SUCCESS;
}

const struct command report_command = {
    "report", "-o OUT.html [--source DIR] DB [BINARY...]", "Write a profile as one page of HTML",
    "  -o OUT.html   the page, which needs no other file and holds the functions' source\n"
    "  --source DIR  " SOURCE_HELP "  BINARY        an optimised build, before strip: adds what "
    "was stale and what each pass did\n",
    run};
