#include "profdb/base/bytes.h"
#include "profdb/graph/graph.h"
#include "profdb/profile/line-spans.h"
#include "profdb/profile/record.h"
#include "profdb/store/remarks.h"
#include "profdb/tool/functions.h"
#include "profdb/tool/json.h"
#include "profdb/tool/report/data.h"
#include "profdb/tool/report/remedies.h"
#include "profdb/tool/sites.h"
#include "profdb/tool/view/inclusive.h"
#include "profdb/tool/view/margins.h"

#include <libiberty.h>
#include <stdlib.h>
#include <string.h>

/* After those of enum site_kind.  */
enum {
    INLINED_EARLY = SITE_GUESSED + 1
};

json_object *add_row(json_object *array, const uint64_t *numbers, size_t count)
{
    json_object *row = json_object_new_array_ext((int)count + 1);
    for (size_t i = 0; i < count; i++)
        json_object_array_add(row, json_object_new_uint64(numbers[i]));
    json_object_array_add(array, row);
    return row;
}

static void put_text(json_object *object, const struct listed_function *function)
{
    struct writer text = {0};
    for (uint32_t i = 0; i < function->n_lines; i++) {
        const char *line = function->place.file->text.lines[function->place.first + i];
        put_bytes(&text, line, strlen(line));
        put_word(&text, i + 1 < function->n_lines ? '\n' : '\0', 1);
    }
    json_put_text(object, "text", (const char *)text.data);
    free(text.data);
}

/* A row is that of the line, its count and its notes.  */
static void put_counts(json_object *object, const char *key, const struct listed_function *function,
                       const struct function_index *index)
{
    json_object *rows = json_put_array(object, key);
    for (uint32_t i = 0; i < function->n_lines; i++) {
        const struct margin *margin = &function->margins[i];
        if (!margin_has_count(margin))
            continue;
        json_object *row = add_row(rows, (uint64_t[]){i, margin->count}, 2);
        struct paths notes = {0};
        if (index)
            margin_notes(margin, index, &notes);
        for (size_t n = 0; n < notes.count; n++)
            json_object_array_add(row, json_text(notes.items[n]));
        paths_free(&notes);
    }
}

/* A mark is a block and the row of one of its lines.  */
static void put_graph(json_object *object, const struct report *report, size_t r)
{
    const struct graph *graph = &report->profile->records[r].graph;
    json_object *counts = json_put_array(object, "counts"), *arcs = json_put_array(object, "arcs"),
                *marks = json_put_array(object, "marks");
    for (uint32_t b = 0; b < graph->n_blocks; b++)
        json_object_array_add(counts, json_object_new_uint64(graph->blocks[b].count));
    for (const struct arc *arc = graph->arcs; arc < graph->arcs + graph->n_arcs; arc++)
        add_row(arcs, (uint64_t[]){arc->from, arc->to, arc->count}, 3);
    json_put_traces(object, graph, &report->summary);
    const struct line_span *span = report->listing.records[r].spans.items;
    for (uint32_t i = 0; report->listing.functions[r].place.file && i < span->n_marks; i++)
        if (mark_has_code(&span->marks[i]))
            add_row(marks, (uint64_t[]){span->marks[i].index, span->marks[i].row}, 2);
}

json_object *describe_function(const struct report *report, size_t f)
{
    const struct listed_function *function = &report->listing.functions[f];
    json_object *object = json_object_new_object();
    if (function->record && graph_weight(&function->record->graph)) {
        put_graph(object, report, f);
        json_put_sites(object, &report->index, function->record);
    }
    if (!function->place.file)
        return object;
    put_text(object, function);
    put_counts(object, "rows", function, &report->index);
    const struct listed_function *before =
        report->base ? report->base->counterparts[f].function : NULL;
    if (before && before->place.file == function->place.file &&
        before->place.first == function->place.first)
        put_counts(object, "base_rows", before, NULL);
    return object;
}

static void add_call(json_object *calls, size_t record, struct listed_line from, size_t callee,
                     unsigned kind, uint64_t count, double weight)
{
    add_row(calls,
            (uint64_t[]){record, from.function, from.line, callee, kind, count, count_of(weight)},
            7);
}

json_object *describe_calls(const struct report *report)
{
    const struct listing *listing = &report->listing;
    struct inclusive inclusive = inclusive_of(report->profile, &report->calls);
    json_object *object = json_object_new_object(), *calls = json_put_array(object, "calls"),
                *weights = json_put_array(object, "weights");
    for (size_t r = 0; r < report->profile->n_records; r++) {
        if (inclusive.weights[r] > 0)
            add_row(weights,
                    (uint64_t[]){r, count_of(inclusive.weights[r]),
                                 count_of(inclusive.weights[r] * inclusive.root_shares[r])},
                    3);
        for (size_t s = report->calls.first[r]; s < report->calls.first[r + 1]; s++) {
            const struct call_site *site = &report->calls.items[s];
            add_call(calls, r, listed_line_at(listing, r, site->span, site->row), site->callee,
                     site->kind, site->count, weight_of_site(&inclusive, &report->calls, s));
        }
        const struct listed_record *own = &listing->records[r];
        for (uint32_t i = 0; i < own->spans.n_calls; i++) {
            const struct call_mark *call = &own->spans.calls[i];
            bool is_inlined =
                call->kind >= CALL_INLINED && own->functions[call->callee] != NO_FUNCTION;
            uint64_t count =
                is_inlined ? inlined_call_count(&report->profile->records[r], call) : 0;
            if (count)
                add_call(calls, r, listed_line_at(listing, r, call->span, call->row),
                         own->functions[call->callee], INLINED_EARLY, count, 0);
        }
    }
    inclusive_free(&inclusive);
    return object;
}

static bool crosses_modules(const struct report *report, const struct placed_remark *remark)
{
    const struct record *records = report->profile->records;
    return remark->said.kind == REMARK_NOT_INLINED &&
           strstr(remark->said.text, BODY_ELSEWHERE_REMARK) &&
           (remark->callee == NO_FUNCTION ||
            (remark->compiled != NO_FUNCTION &&
             are_in_other_modules(&records[remark->compiled], &records[remark->callee])));
}

/* The last two functions are counted from 1, so that NO_FUNCTION is 0.  */
void add_remark(json_object *array, const struct report *report, const struct placed_remark *remark)
{
    bool crosses = crosses_modules(report, remark);
    json_object *row =
        add_row(array,
                (uint64_t[]){remark->at.function, remark->at.line, remark->compiled + 1,
                             remark->callee + 1, remark->said.kind, remark->said.count, crosses},
                7);
    json_object_array_add(row, json_text(remark->said.text));
    const char *remedy = remedy_for(remark->said.text, crosses, remark->callee != NO_FUNCTION);
    if (remedy)
        json_object_array_add(row, json_text(remedy));
}

json_object *describe_remarks(const struct report *report)
{
    json_object *array = json_object_new_array();
    for (size_t i = 0; i < report->remarks.count; i++)
        add_remark(array, report, &report->remarks.items[i]);
    return array;
}
