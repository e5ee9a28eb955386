/* arcprof show: a profile's summary and hot functions, or one function's graph.  */
#include "profdb/graph/graph.h"
#include "profdb/graph/trace-selection.h"
#include "profdb/profile/profile.h"
#include "profdb/profile/record.h"
#include "profdb/tool/cli.h"
#include "profdb/tool/commands/commands.h"
#include "profdb/tool/files.h"
#include "profdb/tool/function-index.h"
#include "profdb/tool/functions.h"
#include "profdb/tool/json.h"
#include "profdb/tool/output.h"
#include "profdb/tool/sites.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* How many of the functions that never ran a summary names.  */
static const size_t never_run_limit = 10;

/* How control came to a block, or left it, by no arc of the graph.  */
static struct arc leak(const struct graph *graph, const struct adjacency *adjacency, uint32_t block,
                       bool arriving)
{
    uint64_t count = graph->blocks[block].count;
    uint64_t flow = (arriving ? graph_inflow : graph_outflow)(graph, adjacency, block);
    return (struct arc){.count = count_subtract(count, flow),
                        .from = arriving ? GRAPH_ENTRY : block,
                        .to = arriving ? block : GRAPH_EXIT};
}

static json_object *add_arc(json_object *arcs, struct arc arc)
{
    json_object *object = json_add_object(arcs);
    json_put_count(object, "from", arc.from);
    json_put_count(object, "to", arc.to);
    json_put_count(object, "count", arc.count);
    return object;
}

static void add_graph(json_object *function, const struct graph *graph)
{
    json_object *blocks = json_put_array(function, "blocks");
    json_object *arcs = json_put_array(function, "arcs");
    for (uint32_t a = 0; a < graph->n_arcs; a++)
        add_arc(arcs, graph->arcs[a]);

    struct adjacency adjacency;
    adjacency_init(&adjacency, graph);
    for (uint32_t b = GRAPH_FIRST_BLOCK; b < graph->n_blocks; b++) {
        json_object *block = json_add_object(blocks);
        json_put_count(block, "id", b);
        json_put_count(block, "count", graph->blocks[b].count);
        json_put_count(block, "line", graph->blocks[b].line);
        for (int arriving = 0; arriving < 2; arriving++) {
            struct arc fake = leak(graph, &adjacency, b, arriving);
            if (fake.count)
                json_object_object_add(add_arc(arcs, fake), "fake", json_object_new_boolean(true));
        }
    }
    adjacency_free(&adjacency);
}

struct listing {
    const struct profile *profile;
    struct summary summary;
    struct function_index index;
    struct ranked *functions; /* Those chosen, heaviest first.  */
    size_t n_functions;
    bool by_name;
};

struct coverage {
    size_t blocks, blocks_run;
};

static struct coverage coverage_of(const struct profile *profile)
{
    struct coverage coverage = {0};
    for (size_t i = 0; i < profile->n_records; i++) {
        coverage.blocks += profile->records[i].graph.n_blocks - GRAPH_FIRST_BLOCK;
        coverage.blocks_run += blocks_that_ran(&profile->records[i].graph);
    }
    return coverage;
}

static void print_json(const struct listing *listing)
{
    const struct training *training = &listing->profile->training;
    json_object *root = json_object_new_object();
    json_put_count(root, "runs", training->runs);
    json_put_count(root, "library_loads", training->library_loads);
    json_put_count(root, "unfinished", training->unfinished);
    json_put_count(root, "shortfalls", training->shortfalls);
    json_put_count(root, "refining_runs", training->refining_runs);
    json_put_count(root, "samples", count_samples(listing->profile));
    json_put_count(root, "weight", listing->summary.weight);
    json_put_count(root, "late_weight", listing->summary.late_weight);
    struct coverage coverage = coverage_of(listing->profile);
    json_put_count(root, "blocks", coverage.blocks);
    json_put_count(root, "blocks_run", coverage.blocks_run);
    json_object *functions = json_put_array(root, "functions");
    for (size_t i = 0; i < listing->n_functions; i++) {
        const struct record *record = &listing->profile->records[listing->functions[i].index];
        uint64_t weight = graph_weight(&record->graph);
        json_object *function = json_add_function(functions, record);
        json_put_count(function, "entry", record_entry_count(record));
        json_put_count(function, "counters", record->n_counters);
        json_put_count(function, "weight", weight);
        json_object_object_add(function, "hot",
                               json_object_new_boolean(summary_is_hot(&listing->summary, weight)));
        json_object_object_add(function, "repaired",
                               json_object_new_boolean((record->flags & RECORD_REPAIRED) != 0));
        json_object_object_add(function, "estimated",
                               json_object_new_boolean((record->flags & RECORD_ESTIMATED) != 0));
        json_put_count(function, "samples", record->samples);
        add_graph(function, &record->graph);
        if (listing->by_name)
            json_put_traces(function, &record->graph, &listing->summary);
        json_put_sites(function, &listing->index, record);
    }
    json_print(root);
}

static void print_arcs(const struct graph *graph, const struct adjacency *adjacency, uint32_t block)
{
    static const char *const labels[] = {"", "", "", " default", " exception"};
    for (uint32_t a = adjacency->first_out[block]; a < adjacency->first_out[block + 1]; a++) {
        const struct arc *arc = &graph->arcs[a];
        char target[16] = "exit";
        if (arc->to != GRAPH_EXIT)
            snprintf(target, sizeof target, "%" PRIu32, arc->to);
        printf("  -> %s%s: %" PRIu64, target, arc->label < ARC_FIRST_CASE ? labels[arc->label] : "",
               arc->count);
        if (arc->count && arc->count < graph->blocks[block].count)
            printf(" (%.1f%%)", 100.0 * (double)arc->count / (double)graph->blocks[block].count);
    }
    uint64_t arrivals = leak(graph, adjacency, block, true).count;
    uint64_t departures = leak(graph, adjacency, block, false).count;
    if (departures)
        printf("  never came back: %" PRIu64, departures);
    if (arrivals)
        printf("  entered by no arc: %" PRIu64, arrivals);
}

static void print_traces(const struct graph *graph, const struct summary *summary)
{
    struct traces traces = usual_traces(graph, summary);
    if (graph_weight(graph))
        printf("\n%7s  trace\n", "weight");
    for (uint32_t t = 0; t < traces.n_traces; t++) {
        uint64_t weight = 0;
        for (uint32_t i = traces.first[t]; i < traces.first[t + 1]; i++)
            weight = count_add(weight, graph->blocks[traces.blocks[i]].count);
        if (weight == 0)
            break;
        printf("%6.1f%% ", 100 * summary_share(summary, weight));
        for (uint32_t i = traces.first[t]; i < traces.first[t + 1]; i++)
            printf(" %" PRIu32, traces.blocks[i]);
        putchar('\n');
    }
    traces_free(&traces);
}

static void print_graph(const struct record *record, const struct summary *summary)
{
    const struct graph *graph = &record->graph;
    uint64_t weight = graph_weight(graph);
    print_function(record);
    printf("checksum %016" PRIx64 "; entered %" PRIu64 " times; %.1f%% of the profile%s; %" PRIu32
           " counters for %" PRIu32 " arcs\n",
           record->checksum, record_entry_count(record), 100 * summary_share(summary, weight),
           summary_is_hot(summary, weight) ? " (hot)" : "", record->n_counters, graph->n_arcs);
    if (record->flags & RECORD_REPAIRED)
        puts("Flow inference repaired frames that were cut off, or chose among arcs with no "
             "counter.");
    if (record->flags & RECORD_ESTIMATED)
        printf("The counts are estimated, with %" PRIu64 " samples in its code.\n",
               record->samples);

    printf("\n%6s %6s %14s  arcs\n", "block", "line", "count");
    struct adjacency adjacency;
    adjacency_init(&adjacency, graph);
    for (uint32_t b = GRAPH_FIRST_BLOCK; b < graph->n_blocks; b++) {
        printf("%6" PRIu32 " %6" PRIu32 " %14" PRIu64, b, graph->blocks[b].line,
               graph->blocks[b].count);
        print_arcs(graph, &adjacency, b);
        putchar('\n');
    }
    adjacency_free(&adjacency);
    print_traces(graph, summary);
}

static void print_graphs(const struct listing *listing)
{
    for (size_t i = 0; i < listing->n_functions; i++) {
        fputs(i ? "\n" : "", stdout);
        const struct record *record = &listing->profile->records[listing->functions[i].index];
        print_graph(record, &listing->summary);
        fputs(record->sites.count && record_entry_count(record) ? "\n" : "", stdout);
        print_sites(&listing->index, record, "", 0);
    }
}

static void print_totals(const struct listing *listing)
{
    const struct profile *profile = listing->profile;
    size_t ran = 0, hot = 0, repaired = 0, counters = 0;
    for (size_t i = 0; i < profile->n_records; i++) {
        uint64_t weight = graph_weight(&profile->records[i].graph);
        ran += weight > 0;
        hot += summary_is_hot(&listing->summary, weight);
        repaired += (profile->records[i].flags & RECORD_REPAIRED) != 0;
        counters += profile->records[i].n_counters;
    }
    const struct training *training = &profile->training;
    printf("runs:       %" PRIu64 "\n", training->runs);
    if (training->library_loads)
        printf("libraries:  loaded %" PRIu64 " time%s\n", training->library_loads,
               training->library_loads == 1 ? "" : "s");
    printf("functions:  %zu (%zu ran, %zu hot)\n", profile->n_records, ran, hot);
    struct coverage coverage = coverage_of(profile);
    if (coverage.blocks)
        printf("coverage:   %.1f%% of the functions, and %.1f%% of the %zu blocks\n",
               100.0 * (double)ran / (double)profile->n_records,
               100.0 * (double)coverage.blocks_run / (double)coverage.blocks, coverage.blocks);
    printf("counters:   %zu\n", counters);
    printf("weight:     %" PRIu64 " blocks executed\n", listing->summary.weight);
    if (count_samples(profile))
        printf("estimated:  from %" PRIu64 " samples%s; code with none may still have run\n",
               count_samples(profile), has_too_few_samples(profile) ? ", too few to trust" : "");
    if (profile->late)
        printf("refined:    %zu optimised functions, in %" PRIu64 " runs\n",
               profile->late->n_records, training->refining_runs);
    if (training->unfinished || repaired)
        printf("cut off:    %" PRIu64 " still running or ended without exit; flow inference "
               "repaired %zu of the functions\n",
               training->unfinished, repaired);
    if (training->shortfalls)
        printf("warning:    counts may be short: disk or slots ran out (%" PRIu64 " times)\n",
               training->shortfalls);
}

static void print_hot_functions(const struct listing *listing, uint64_t top)
{
    printf("\n%7s %7s %14s  function\n", "weight", "total", "entries");
    double total = 0;
    for (size_t i = 0; i < listing->n_functions; i++) {
        const struct record *record = &listing->profile->records[listing->functions[i].index];
        uint64_t weight = graph_weight(&record->graph);
        if (top ? i == top : !summary_is_hot(&listing->summary, weight))
            break;
        double share = summary_share(&listing->summary, weight);
        total += share;
        printf("%6.1f%% %6.1f%% %14" PRIu64 "  ", 100 * share, 100 * total,
               record_entry_count(record));
        print_function(record);
    }
}

/* The largest first.  */
static void keep_those_never_run(struct listing *listing)
{
    size_t kept = 0;
    for (size_t i = 0; i < listing->n_functions; i++) {
        size_t index = listing->functions[i].index;
        const struct record *record = &listing->profile->records[index];
        if (record_never_ran(record))
            listing->functions[kept++] =
                (struct ranked){record->graph.n_blocks - GRAPH_FIRST_BLOCK, index};
    }
    sort_ranked(listing->functions, listing->n_functions = kept);
}

static void print_never_run(const struct listing *listing, size_t limit)
{
    printf("%7s  never ran\n", "blocks");
    for (size_t i = 0; i < listing->n_functions && i < limit; i++) {
        printf("%7.0f  ", listing->functions[i].key);
        print_function(&listing->profile->records[listing->functions[i].index]);
    }
    if (listing->n_functions > limit)
        printf("and %zu more, which --never lists\n", listing->n_functions - limit);
}

static void print_overview(struct listing *listing, uint64_t top)
{
    print_totals(listing);
    if (listing->summary.weight || top)
        print_hot_functions(listing, top);
    keep_those_never_run(listing);
    if (!top && listing->summary.weight && listing->n_functions) {
        putchar('\n');
        print_never_run(listing, never_run_limit);
    }
}

static int run(int argc, char **argv)
{
    static const struct option options[] = {{"function", required_argument, NULL, 'f'},
                                            {"top", required_argument, NULL, 't'},
                                            {"never", no_argument, NULL, 'n'},
                                            {"json", no_argument, NULL, 'j'},
                                            HELP_OPTION,
                                            {0}};
    const char *name = NULL;
    uint64_t top = 0;
    bool json = false, never = false;
    for (int option; (option = next_option(argc, argv, "h", options)) != -1;) {
        name = option == 'f' ? optarg : name;
        top = option == 't' ? positive_argument("--top") : top;
        json |= option == 'j';
        never |= option == 'n';
    }
    const char *path = take_operands(argc, argv, 1, 1)[0];

    struct profile profile = load_profile(path);
    struct listing listing = {&profile, profile_summary(&profile), function_index_of(&profile),
                              .by_name = name != NULL};
    listing.functions = choose_functions(&profile, path, name, &listing.n_functions);
    if (never)
        keep_those_never_run(&listing);
    if (top && top < listing.n_functions)
        listing.n_functions = top;

    if (json)
        print_json(&listing);
    else if (name)
        print_graphs(&listing);
    else if (never)
        print_never_run(&listing, SIZE_MAX);
    else
        print_overview(&listing, top);
    free(listing.index.entries);
    free(listing.functions);
    profile_free(&profile);
    return EXIT_SUCCESS;
}

const struct command show_command = {
    "show", "[--function NAME] [--top N] [--never] [--json] DB",
    "Summarise a profile, or list one function's blocks, arcs, traces and values",
    "  --function NAME  the assembler name, or the C++ name with or without parameters\n"
    "  --top N          list the N heaviest functions instead of the hot ones\n"
    "  --never          list only the functions that never ran, the largest first\n"
    "  --json           every function, with its blocks, arcs and values\n\n"
    "The hot functions are the heaviest that together hold 99% of the profile's weight.\n",
    run};
