#include "profdb/base/bytes.h"
#include "profdb/graph/graph.h"
#include "profdb/profile/record.h"
#include "profdb/store/remarks.h"
#include "profdb/tool/functions.h"
#include "profdb/tool/json.h"
#include "profdb/tool/output.h"
#include "profdb/tool/report/data.h"
#include "profdb/tool/view/margins.h"

#include <libiberty.h>
#include <stdlib.h>
#include <string.h>

enum {
    RANKING_LIMIT = 400
};

/* A branch that goes one way more often than this is taken to be predicted well.  */
static const double predictable_share = 0.9;

/* Sorts the struct ranked in LIST, and returns how many of them are to be shown.  */
static size_t rank(struct writer *list)
{
    size_t count = list->size / sizeof(struct ranked);
    sort_ranked((struct ranked *)list->data, count);
    return count < RANKING_LIMIT ? count : RANKING_LIMIT;
}

static void add_ranked(struct writer *list, uint64_t key, size_t index)
{
    put_bytes(list, &(struct ranked){(double)key, index}, sizeof(struct ranked));
}

static void put_calls_left(json_object *totals, const struct report *report)
{
    struct writer list = {0};
    for (size_t i = 0; i < report->remarks.count; i++)
        if (report->remarks.items[i].said.kind == REMARK_NOT_INLINED &&
            report->remarks.items[i].said.count)
            add_ranked(&list, report->remarks.items[i].said.count, i);
    json_object *rows = json_put_array(totals, "calls_left");
    for (size_t i = 0, count = rank(&list); i < count; i++)
        add_remark(rows, report, &report->remarks.items[((struct ranked *)list.data)[i].index]);
    free(list.data);
}

/* For a report that has no remarks.  */
static void put_hot_calls(json_object *totals, const struct report *report)
{
    const struct record *records = report->profile->records;
    struct writer list = {0};
    for (size_t s = 0; s < report->calls.first[report->profile->n_records]; s++)
        if (report->calls.items[s].kind != SITE_GUESSED)
            add_ranked(&list, report->calls.items[s].count, s);
    json_object *rows = json_put_array(totals, "hot_calls");
    for (size_t i = 0, count = rank(&list); i < count; i++) {
        const struct call_site *site = &report->calls.items[((struct ranked *)list.data)[i].index];
        struct listed_line at =
            listed_line_at(&report->listing, site->caller, site->span, site->row);
        add_row(rows,
                (uint64_t[]){at.function, at.line, site->callee, site->kind, site->count,
                             are_in_other_modules(&records[site->caller], &records[site->callee])},
                6);
    }
    free(list.data);
}

struct branch {
    struct listed_line at;
    const struct way *ways;
    uint32_t n_ways;
    uint64_t count, missed; /* The second: the times that it did not go its commonest way.  */
};

static void find_branches(const struct listed_function *function, size_t f, struct writer *branches)
{
    for (uint32_t row = 0; function->margins && row < function->n_lines; row++) {
        const struct margin *margin = &function->margins[row];
        for (uint32_t first = 0, end; first < margin->n_ways; first = end) {
            end = end_of_test(margin, first);
            struct branch branch = {
                {f, function->place.first + row}, margin->ways + first, end - first, 0, 0};
            uint64_t most = 0;
            for (const struct way *way = branch.ways; way < margin->ways + end; way++) {
                branch.count = count_add(branch.count, way->count);
                most = way->count > most ? way->count : most;
            }
            branch.missed = branch.count - most;
            if ((double)most < predictable_share * (double)branch.count)
                put_bytes(branches, &branch, sizeof branch);
        }
    }
}

static bool was_converted(const struct report *report, struct listed_line at)
{
    for (size_t i = 0; i < report->remarks.count; i++) {
        const struct placed_remark *remark = &report->remarks.items[i];
        if (remark->at.line == at.line && remark->at.function == at.function &&
            strstr(remark->said.text, SELECT_REMARK))
            return true;
    }
    return false;
}

static void put_branches(json_object *totals, const struct report *report)
{
    struct writer found = {0}, list = {0};
    for (size_t f = 0; f < report->listing.count; f++)
        find_branches(&report->listing.functions[f], f, &found);
    const struct branch *branches = (const struct branch *)found.data;
    for (size_t i = 0; i < found.size / sizeof *branches; i++)
        add_ranked(&list, branches[i].missed, i);
    json_object *rows = json_put_array(totals, "branches");
    for (size_t i = 0, count = rank(&list); i < count; i++) {
        const struct branch *branch = &branches[((struct ranked *)list.data)[i].index];
        if (was_converted(report, branch->at))
            continue;
        json_object *row = add_row(
            rows, (uint64_t[]){branch->at.function, branch->at.line, branch->count, branch->missed},
            4);
        char *ways = describe_test(branch->ways, branch->n_ways);
        json_object_array_add(row, json_text(ways ? ways : ""));
        json_object_array_add(row, json_text(report->listing.functions[branch->at.function]
                                                 .place.file->text.lines[branch->at.line]));
        free(ways);
    }
    free(found.data);
    free(list.data);
}

static void put_base(json_object *totals, const struct base *base)
{
    json_object *object = json_object_new_object(), *gone = json_put_array(object, "gone");
    json_put_text(object, "title", base->title);
    json_put_count(object, "weight", base->weight);
    json_put_share(object, "overlap", base->overlap);
    for (size_t r = 0; r < base->listing.profile->n_records; r++) {
        const struct record *record = &base->listing.profile->records[r];
        if (!base->is_paired[r] && graph_weight(&record->graph))
            json_put_count(json_add_function(gone, record), "base_weight",
                           graph_weight(&record->graph));
    }
    json_object_object_add(totals, "base", object);
}

json_object *describe_totals(const struct report *report)
{
    json_object *totals = json_object_new_object();
    json_put_text(totals, "title", report->title);
    json_put_texts(totals, "warnings", &report->warnings);
    json_put_count(totals, "runs",
                   report->profile->training.runs ? report->profile->training.runs
                                                  : report->profile->training.library_loads);
    json_put_count(totals, "samples", count_samples(report->profile));
    json_put_count(totals, "weight", report->summary.weight);
    json_put_count(totals, "built", report->outcomes != NULL);
    (report->remarks.count ? put_calls_left : put_hot_calls)(totals, report);
    put_branches(totals, report);
    if (report->base)
        put_base(totals, report->base);
    return totals;
}

/* The page takes what is absent for 0.  */
static void put_unless_zero(json_object *object, const char *key, uint64_t count)
{
    if (count)
        json_put_count(object, key, count);
}

static void put_record(json_object *object, const struct report *report, size_t r)
{
    const struct record *record = &report->profile->records[r];
    uint64_t weight = graph_weight(&record->graph);
    put_unless_zero(object, "weight", weight);
    put_unless_zero(object, "blocks", record->graph.n_blocks - GRAPH_FIRST_BLOCK);
    put_unless_zero(object, "blocks_run", blocks_that_ran(&record->graph));
    put_unless_zero(object, "hot", summary_is_hot(&report->summary, weight));
    put_unless_zero(object, "estimated", (record->flags & RECORD_ESTIMATED) != 0);
    if (report->outcomes) {
        json_put_text(object, "status", outcome_name(&report->outcomes[r]));
        if (report->outcomes[r].outcome == OUTCOME_MATCHED)
            json_put_share(object, "recovered", report->outcomes[r].recovered);
    }
}

static void put_coverage(json_object *object, const struct listed_function *function)
{
    uint32_t n_counted = 0, n_never = 0, first_never = 0;
    for (uint32_t row = function->n_lines; row-- > 0;)
        if (margin_has_count(&function->margins[row])) {
            n_counted++;
            n_never += !function->margins[row].count;
            first_never = function->margins[row].count ? first_never : row;
        }
    json_put_count(object, "first", function->place.first);
    put_unless_zero(object, "lines", n_counted);
    put_unless_zero(object, "lines_never", n_never);
    put_unless_zero(object, "first_never", first_never);
}

static void put_counterpart(json_object *object, const struct counterpart *counterpart)
{
    const struct record *before = counterpart->function ? counterpart->function->record : NULL;
    put_unless_zero(object, "base_weight", before ? graph_weight(&before->graph) : 0);
    if (counterpart->moved > 0)
        json_put_share(object, "moved", counterpart->moved);
}

/* For each record: whether a function that ran has a call of it.  From the heap.  */
static bool *find_called(const struct report *report)
{
    const struct record *records = report->profile->records;
    bool *is_called = XCNEWVEC(bool, report->listing.count);
    for (const struct record *record = records; record < records + report->profile->n_records;
         record++)
        for (uint32_t i = 0, count = graph_weight(&record->graph) ? record->n_calls : 0; i < count;
             i++) {
            const struct record *callee =
                function_index_find(&report->index, record->calls[i].callee);
            if (callee)
                is_called[callee - records] = true;
        }
    return is_called;
}

json_object *describe_functions(const struct report *report)
{
    json_object *all = json_object_new_array();
    bool *is_called = find_called(report);
    for (size_t f = 0; f < report->listing.count; f++) {
        const struct listed_function *function = &report->listing.functions[f];
        json_object *object =
            function->record ? json_add_function(all, function->record) : json_add_object(all);
        if (function->record) {
            put_record(object, report, f);
        } else {
            json_put_text(object, "name", function->name);
            json_put_text(object, "file", function->file);
        }
        json_put_count(object, "line", listed_line(function));
        put_unless_zero(object, "entries", listed_entries(function));
        put_unless_zero(object, "inlined_entries", function->inlined_entries);
        put_unless_zero(object, "caller_ran", is_called[f]);
        if (function->place.file)
            put_coverage(object, function);
        else
            json_put_text(object, "problem", function->place.problem);
        if (report->base)
            put_counterpart(object, &report->base->counterparts[f]);
    }
    free(is_called);
    return all;
}
