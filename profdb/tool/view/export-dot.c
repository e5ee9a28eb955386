/* Graphs for Graphviz.  */
#include "profdb/graph/graph.h"
#include "profdb/graph/trace-selection.h"
#include "profdb/profile/profile.h"
#include "profdb/profile/record.h"
#include "profdb/tool/functions.h"
#include "profdb/tool/output.h"
#include "profdb/tool/view/call-sites.h"
#include "profdb/tool/view/export.h"

#include <inttypes.h>
#include <libiberty.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Bytes.  Graphviz refuses a string of over 16,384, and could not show one.  */
enum {
    LONGEST_LABEL = 200
};

/* A caller that makes one in this many of a hot function's calls is shown with it.  */
static const uint64_t notable_caller_parts = 10;

/* Inside quotes, where Graphviz acts on backslashes and on HTML's entities.  */
static void print_name(const struct record *record)
{
    char *name = demangled_name(record), *brief = xstrndup(name, LONGEST_LABEL),
         *text = printable(brief);
    for (const char *next = text; *next; next++)
        if (*next == '&')
            fputs("&amp;", stdout);
        else
            printf(*next == '"' || *next == '\\' ? "\\%c" : "%c", *next);
    fputs(strlen(name) > LONGEST_LABEL ? "..." : "", stdout);
    free(text);
    free(brief);
    free(name);
}

/* These end a label and its statement.  HEAT is from 0 to 1.  */
static void end_node(double heat)
{
    printf("\", fillcolor=\"0.06 %.2f 1\"];\n", 0.75 * sqrt(heat));
}

static void end_edge(double heat, const char *more)
{
    printf("\", penwidth=%.1f%s];\n", 1 + 4 * sqrt(fmin(heat, 1)), more);
}

static void start_graph(const char *name)
{
    printf(
        "digraph %s {\n  node [shape=box, style=filled, fontname=sans];\n  edge [fontname=sans];\n",
        name);
}

void export_call_graph(const struct profile *profile, uint64_t top)
{
    struct summary summary = profile_summary(profile);
    size_t count;
    struct ranked *order = choose_functions(profile, NULL, NULL, &count);
    bool *is_chosen = XCNEWVEC(bool, count), *is_shown = XCNEWVEC(bool, count);
    for (size_t i = 0; i < count; i++)
        is_chosen[order[i].index] =
            top ? i < top : summary_is_hot(&summary, count_of(order[i].key));

    /* A light caller is shown too, or the hot functions would hang from nothing.  */
    struct call_sites sites = call_sites_of(profile);
    double busiest = 1;
    for (size_t s = 0; s < sites.first[count]; s++) {
        const struct call_site *site = &sites.items[s];
        busiest = fmax(busiest, (double)site->count);
        is_shown[site->caller] |=
            !top && is_chosen[site->callee] &&
            site->count >=
                record_entry_count(&profile->records[site->callee]) / notable_caller_parts;
    }
    start_graph("calls");
    for (size_t i = 0; i < count; i++) {
        size_t r = order[i].index;
        if (!(is_shown[r] |= is_chosen[r]))
            continue;
        printf("  f%zu [label=\"", r);
        print_name(&profile->records[r]);
        printf("\\n%.1f%%", 100 * summary_share(&summary, count_of(order[i].key)));
        end_node(order[i].key / fmax(order[0].key, 1));
    }
    for (size_t s = 0; s < sites.first[count];) {
        struct call_site site = sites.items[s];
        site.count = sum_calls_to_callee(&sites, &s);
        if (is_shown[site.caller] && is_shown[site.callee]) {
            printf("  f%zu -> f%zu [label=\"%" PRIu64, site.caller, site.callee, site.count);
            end_edge((double)site.count / busiest, "");
        }
    }
    puts("}");
    call_sites_free(&sites);
    free(is_chosen);
    free(is_shown);
    free(order);
}

static void print_flow_graph(const struct record *record, size_t number,
                             const struct summary *summary)
{
    const struct graph *graph = &record->graph;
    double busiest = 1;
    for (uint32_t b = 0; b < graph->n_blocks; b++)
        busiest = fmax(busiest, (double)graph->blocks[b].count);
    printf("  f%zub%d [shape=oval, label=\"", number, GRAPH_ENTRY);
    print_name(record);
    end_node(0);
    printf("  f%zub%d [shape=oval, label=\"exit", number, GRAPH_EXIT);
    end_node(0);
    for (uint32_t b = GRAPH_FIRST_BLOCK; b < graph->n_blocks; b++) {
        const struct block *block = &graph->blocks[b];
        printf("  f%zub%" PRIu32 " [label=\"block %" PRIu32, number, b, b);
        if (block->line)
            printf(", line %" PRIu32, block->line);
        printf("\\n%" PRIu64, block->count);
        end_node((double)block->count / busiest);
    }
    struct traces traces = usual_traces(graph, summary);
    for (uint32_t a = 0; a < graph->n_arcs; a++) {
        const struct arc *arc = &graph->arcs[a];
        printf("  f%zub%" PRIu32 " -> f%zub%" PRIu32 " [label=\"%" PRIu64, number, arc->from,
               number, arc->to, arc->count);
        end_edge((double)arc->count / busiest, !arc->count ? ", style=dashed"
                                               : a > 0 && traces.onward[arc->from] == a
                                                   ? ", color=firebrick, weight=10"
                                                   : "");
    }
    traces_free(&traces);
}

void export_flow_graphs(const struct profile *profile, const struct ranked *chosen, size_t count)
{
    struct summary summary = profile_summary(profile);
    start_graph("flow");
    for (size_t i = 0; i < count; i++)
        print_flow_graph(&profile->records[chosen[i].index], i, &summary);
    puts("}");
}
