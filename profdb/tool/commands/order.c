/* arcprof order: the function order, for those who drive the linker themselves.  */
#include "profdb/base/names.h"
#include "profdb/order/call-order.h"
#include "profdb/profile/calls.h"
#include "profdb/profile/profile.h"
#include "profdb/profile/record.h"
#include "profdb/profile/regions.h"
#include "profdb/tool/cli.h"
#include "profdb/tool/commands/commands.h"
#include "profdb/tool/files.h"
#include "profdb/tool/json.h"

#include <inttypes.h>
#include <libiberty.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum format {
    FORMAT_LLD,
    FORMAT_GOLD,
    FORMAT_LD,
    FORMAT_ARCS
};

static const char *const formats[] = {"lld", "gold", "ld", "arcs", NULL};

/* What GCC puts before the name in the section of a function that ran.  */
static const char *const prefixes[] = {".text.hot.", ".text.", ".text.startup."};

struct ordering {
    struct calls calls;
    enum region *regions;
    uint32_t *order;
};

static unsigned choose(const char *option, const char *const *valid)
{
    char *listed = xstrdup("");
    for (unsigned i = 0; valid[i]; i++) {
        if (strcmp(valid[i], optarg) == 0) {
            free(listed);
            return i;
        }
        listed = reconcat(listed, listed, i ? ", " : "", valid[i], NULL);
    }
    usage_error("unknown value '%s' for %s; the valid ones are %s", optarg, option, listed);
}

/* GCC names a clone by adding a dot and a suffix.  Only a refining round has seen those names.  */
static void print_sections(const struct record *record, enum region region, const char *separator)
{
    for (unsigned i = 0; i < ARRAY_SIZE(prefixes); i++)
        printf("%s%s%s", i ? separator : "", prefixes[i], record->name);
    if (region == REGION_HOT && !record_is_late(record))
        printf("%s%s%s.*", separator, prefixes[0], record->name);
}

static void print_order(const struct ordering *ordering, enum format format)
{
    if (format == FORMAT_LD)
        puts("SECTIONS {\n  .text.ordered : {");
    for (uint32_t i = 0; i < ordering->calls.graph.n_nodes; i++) {
        uint32_t node = ordering->order[i];
        const struct record *record = ordering->calls.records[node];
        if (!is_plain_symbol(record->name))
            continue;
        fputs(format == FORMAT_LD ? "    *(" : "", stdout);
        if (format == FORMAT_LLD)
            fputs(record->name, stdout);
        else
            print_sections(record, ordering->regions[node], format == FORMAT_LD ? " " : "\n");
        puts(format == FORMAT_LD ? ")" : "");
    }
    if (format == FORMAT_LD)
        puts("  }\n} INSERT BEFORE .text;");
}

static void print_arcs(const struct calls *calls)
{
    for (size_t a = 0; a < calls->graph.n_arcs; a++) {
        const struct call_arc *arc = &calls->graph.arcs[a];
        const char *caller = calls->records[arc->caller]->name;
        const char *callee = calls->records[arc->callee]->name;
        if (is_plain_symbol(caller) && is_plain_symbol(callee))
            printf("%s %s %" PRIu64 "\n", caller, callee, arc->count);
    }
}

static void print_json(const struct ordering *ordering)
{
    const struct calls *calls = &ordering->calls;
    json_object *root = json_object_new_object(), *functions = json_put_array(root, "functions");
    for (uint32_t i = 0; i < calls->graph.n_nodes; i++) {
        uint32_t node = ordering->order[i];
        json_object *function = json_add_function(functions, calls->records[node]);
        json_put_text(function, "region", region_names[ordering->regions[node]]);
        json_put_count(function, "weight", calls->graph.nodes[node].weight);
        json_put_count(function, "bytes", calls->graph.nodes[node].size);
    }
    json_object *arcs = json_put_array(root, "calls");
    for (size_t a = 0; a < calls->graph.n_arcs; a++) {
        json_object *arc = json_add_object(arcs);
        json_put_text(arc, "caller", calls->records[calls->graph.arcs[a].caller]->name);
        json_put_text(arc, "callee", calls->records[calls->graph.arcs[a].callee]->name);
        json_put_count(arc, "count", calls->graph.arcs[a].count);
    }
    json_print(root);
}

static struct calls best_call_graph(const struct profile *profile)
{
    struct calls early, late;
    calls_estimate(&early, profile);
    if (!profile_summary(profile).late_weight)
        return early;
    calls_as_emitted(&late, profile, &early);
    calls_free(&early);
    return late;
}

static int run(int argc, char **argv)
{
    static const struct option options[] = {{"algorithm", required_argument, NULL, 'a'},
                                            {"format", required_argument, NULL, 'f'},
                                            {"json", no_argument, NULL, 'j'},
                                            HELP_OPTION,
                                            {0}};
    enum order_algorithm algorithm = DEFAULT_ORDER_ALGORITHM;
    enum format format = FORMAT_LLD;
    bool json = false;
    for (int option; (option = next_option(argc, argv, "h", options)) != -1;) {
        algorithm = option == 'a' ? choose("--algorithm", order_algorithm_names) : algorithm;
        format = option == 'f' ? choose("--format", formats) : format;
        json |= option == 'j';
    }
    const char *path = take_operands(argc, argv, 1, 1)[0];

    struct profile profile = load_profile(path);
    struct ordering ordering = {.calls = best_call_graph(&profile)};
    if (ordering.calls.graph.n_nodes == 0)
        die("%s: the profile is empty: no instrumented function has run", path);
    ordering.regions = regions_assign(&ordering.calls, &profile);
    ordering.order = XNEWVEC(uint32_t, ordering.calls.graph.n_nodes);
    regions_order(&ordering.calls, ordering.regions, algorithm, ordering.order);
    call_graph_tidy(&ordering.calls.graph);
    if (json)
        print_json(&ordering);
    else if (format == FORMAT_ARCS)
        print_arcs(&ordering.calls);
    else
        print_order(&ordering, format);

    free(ordering.order);
    free(ordering.regions);
    calls_free(&ordering.calls);
    profile_free(&profile);
    return EXIT_SUCCESS;
}

const struct command order_command = {
    "order", "[--algorithm c3|ph|cdsort] [--format lld|gold|ld|arcs] [--json] DB",
    "Write the order of the functions for a linker",
    "  --algorithm A  c3 (the default), ph or cdsort\n"
    "  --format lld   for -Wl,--symbol-ordering-file=FILE,--no-warn-symbol-ordering (the default)\n"
    "  --format gold  for -Wl,--section-ordering-file=FILE\n"
    "  --format ld    for -Wl,-T,FILE with GNU ld\n"
    "  --format arcs  the call graph, as lines of caller, callee and weight\n"
    "  --json         the order with each function's region and size, and the call graph\n\n"
    "use= orders functions by itself.  To take over from it with gold or GNU ld, compile with\n"
    "-ffunction-sections and -fplugin-arg-arcprof-disable=order.\n",
    run};
