/* The copies of a line are summed.  */
#include "profdb/tool/view/margins.h"

#include "profdb/base/compare.h"
#include "profdb/graph/graph.h"
#include "profdb/tool/output.h"
#include "profdb/tool/sites.h"

#include <inttypes.h>
#include <libiberty.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A value is worth a note from this share of its site's executions, and a way from this of its
   test's.  */
static const double dominant_share = 0.3, notable_share = 0.005;

enum {
    WAYS_IN_A_NOTE = 3,
    /* Blocks with no line of the line span, which are passed to find where a way leads.  */
    LONGEST_DETOUR = 8
};

/* The marks of one line span that are in one block.  */
struct block_line {
    uint32_t block, line;
};

struct copy {
    const struct graph *graph;
    struct block_line *lines; /* Sorted.  */
    uint32_t n_lines;
};

static int by_block(const void *left, const void *right)
{
    const struct block_line *a = left, *b = right;
    return a->block != b->block ? ORDER(a->block, b->block) : ORDER(a->line, b->line);
}

static int only_by_block(const void *left, const void *right)
{
    return ORDER(((const struct block_line *)left)->block,
                 ((const struct block_line *)right)->block);
}

static uint32_t target_of(const struct copy *copy, uint32_t block)
{
    const struct graph *graph = copy->graph;
    for (unsigned i = 0; i < LONGEST_DETOUR && block != GRAPH_EXIT; i++) {
        const struct block_line *found = bsearch(&(struct block_line){block, 0}, copy->lines,
                                                 copy->n_lines, sizeof *found, only_by_block);
        while (found && found > copy->lines && found[-1].block == block)
            found--;
        if (found)
            return found->line;
        uint32_t a = graph_first_arc(graph, block);
        if (graph_first_arc(graph, block + 1) != a + 1)
            break;
        block = graph->arcs[a].to;
    }
    return 0;
}

static int compare_ways(const struct way *a, const struct way *b)
{
    return a->test != b->test       ? ORDER(a->test, b->test)
           : a->target != b->target ? ORDER(a->target, b->target)
                                    : ORDER(a->twin, b->twin);
}

static void add_way(struct margin *margin, struct way way)
{
    uint32_t at = margin->n_ways;
    while (at > 0 && compare_ways(&margin->ways[at - 1], &way) >= 0)
        at--;
    if (at < margin->n_ways && compare_ways(&margin->ways[at], &way) == 0) {
        margin->ways[at].count = count_add(margin->ways[at].count, way.count);
        return;
    }
    margin->ways = XRESIZEVEC(struct way, margin->ways, margin->n_ways + 1);
    memmove(margin->ways + at + 1, margin->ways + at, (margin->n_ways++ - at) * sizeof way);
    margin->ways[at] = way;
}

static void add_test(struct margin *margin, const struct copy *copy, uint32_t block, uint32_t test)
{
    const struct arc *arcs = copy->graph->arcs + graph_first_arc(copy->graph, block);
    uint32_t n_arcs =
        (uint32_t)(copy->graph->arcs + graph_first_arc(copy->graph, block + 1) - arcs);
    uint32_t *targets = XNEWVEC(uint32_t, n_arcs);
    for (uint32_t a = 0; a < n_arcs; a++) {
        struct way way = {test, targets[a] = target_of(copy, arcs[a].to), 0, arcs[a].count};
        for (uint32_t earlier = 0; earlier < a; earlier++)
            way.twin += targets[earlier] == way.target;
        add_way(margin, way);
    }
    free(targets);
}

static void add_site(struct margin *margin, const struct value_sites *sites, uint32_t key)
{
    const struct value_site *site = NULL;
    for (uint32_t i = 0; i < sites->count && !site; i++)
        site = (uint32_t)sites->items[i].key == key ? &sites->items[i] : NULL;
    if (!site || site->kind == VALUE_REMAINDER || site->kind == VALUE_RANGE)
        return;
    for (uint32_t i = 0; i < margin->n_sites; i++) {
        const struct value_site **rival = &margin->sites[i];
        if ((*rival)->kind == site->kind &&
            (!site->name || strcmp((*rival)->name, site->name) == 0)) {
            *rival = site->total > (*rival)->total ? site : *rival;
            return;
        }
    }
    margin->sites = XRESIZEVEC(const struct value_site *, margin->sites, margin->n_sites + 1);
    margin->sites[margin->n_sites++] = site;
}

void margins_add(struct margin *rows, struct line_counter *counter, const struct line_span *span,
                 uint32_t first)
{
    const struct record *record = counter->record;
    const struct graph *graph = &record->graph;
    const struct mark *end = span->marks + span->n_marks;
    struct copy copy = {graph, XNEWVEC(struct block_line, span->n_marks), 0};
    for (const struct mark *mark = span->marks; mark < end; mark++)
        if (mark_has_code(mark))
            copy.lines[copy.n_lines++] = (struct block_line){mark->index, first + mark->row};
    qsort(copy.lines, copy.n_lines, sizeof *copy.lines, by_block);

    struct line_count entry = count_first_line(counter, span);
    bool may_have_run =
        entry.count || (entry.state == LINE_IS_UNKNOWN && graph->blocks[GRAPH_ENTRY].count);
    for (const struct mark *mark = span->marks, *next = mark; mark < end;) {
        struct margin *margin = &rows[mark->row];
        struct line_count line = count_line(counter, &next, end);
        margin->count = count_add(margin->count, line.count);
        margin->is_code |= line.state != LINE_HAS_NO_CODE;
        margin->is_partial |= line.state == LINE_IS_UNKNOWN && may_have_run;
        margin->is_estimated |= record->flags & RECORD_ESTIMATED;
        for (uint32_t n_tests = 0; mark < next; mark++)
            if (mark->kind == MARK_TEST)
                add_test(margin, &copy, mark->index, n_tests++);
            else if (mark->kind == MARK_SITE)
                add_site(margin, &record->sites, mark->index);
    }
    free(copy.lines);
}

void margins_free(struct margin *margins, uint32_t count)
{
    for (uint32_t i = 0; margins && i < count; i++) {
        free(margins[i].ways);
        free(margins[i].sites);
    }
    free(margins);
}

uint32_t end_of_test(const struct margin *margin, uint32_t first)
{
    uint32_t end = first;
    while (end < margin->n_ways && margin->ways[end].test == margin->ways[first].test)
        end++;
    return end;
}

char *describe_test(const struct way *ways, uint32_t n_ways)
{
    struct ranked *order = XNEWVEC(struct ranked, n_ways);
    double total = 0;
    for (uint32_t i = 0; i < n_ways; i++)
        total += (order[i] = (struct ranked){(double)ways[i].count, i}).key;
    sort_ranked(order, n_ways);
    char *note = NULL;
    for (uint32_t i = 0; i < n_ways && i < WAYS_IN_A_NOTE && order[i].key > notable_share * total;
         i++) {
        char part[32];
        uint32_t target = ways[order[i].index].target;
        snprintf(part, sizeof part, target ? "%.0f%% to %" PRIu32 : "%.0f%% out",
                 100 * order[i].key / total, target);
        note = reconcat(note, note ? note : "", note ? ", " : "", part, NULL);
    }
    free(order);
    return note;
}

void margin_notes(const struct margin *margin, const struct function_index *index,
                  struct paths *notes)
{
    for (uint32_t first = 0, end = 0; first < margin->n_ways; first = end) {
        end = end_of_test(margin, first);
        char *note = describe_test(margin->ways + first, end - first);
        if (note)
            paths_add(notes, note);
    }
    for (uint32_t i = 0; i < margin->n_sites; i++) {
        const struct value_site *site = margin->sites[i];
        struct value_count top;
        if (!site_top_values(site, &top, 1) || site_share(site, top.count) < dominant_share)
            continue;
        char *value = value_text(index, site, top.value);
        paths_add(notes, xasprintf("%s = %s (%.0f%%)",
                                   site->name ? site->name : value_kind_name(site->kind), value,
                                   100 * site_share(site, top.count)));
        free(value);
    }
}
