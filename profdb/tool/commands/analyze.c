/* arcprof analyze: what to specialise and inline, as a guide file.  */
#include "profdb/graph/graph.h"
#include "profdb/profile/profile.h"
#include "profdb/profile/record.h"
#include "profdb/tool/advice.h"
#include "profdb/tool/cli.h"
#include "profdb/tool/commands/commands.h"
#include "profdb/tool/files.h"
#include "profdb/tool/function-index.h"
#include "profdb/tool/guides.h"
#include "profdb/tool/json.h"
#include "profdb/tool/output.h"
#include "profdb/tool/sites.h"

#include <inttypes.h>
#include <libiberty.h>
#include <stdio.h>
#include <stdlib.h>

/* Of a site's executions, for its values to be listed.  */
static const double dominant_share = 0.5;

struct analysis {
    const struct profile *profile;
    struct summary summary;
    struct function_index index;
    struct advice advice;
    struct ranked *hot; /* Heaviest first.  */
    size_t n_hot;
};

static void print_guide(const struct analysis *analysis)
{
    puts("# A guide for -fplugin-arg-arcprof-guide=FILE, from 'arcprof analyze'.");
    for (size_t i = 0; i < analysis->advice.count; i++)
        printf("\n# %s\n%s\n", analysis->advice.decisions[i].evidence,
               analysis->advice.decisions[i].line);
    printf("\n# The hot functions, with their sizes in instructions and their dominant values.\n"
           "#\n# %6s %6s %14s  function\n",
           "weight", "size", "entries");
    for (size_t i = 0; i < analysis->n_hot; i++) {
        const struct record *record = &analysis->profile->records[analysis->hot[i].index];
        char *name = demangled_name(record);
        printf("# %5.1f%% %6" PRIu64 " %14" PRIu64 "  %s\n",
               100 * summary_share(&analysis->summary, graph_weight(&record->graph)),
               graph_size(&record->graph), record_entry_count(record), name);
        free(name);
        print_sites(&analysis->index, record, "#                                   ",
                    dominant_share);
    }
}

static void print_json(const struct analysis *analysis)
{
    json_object *root = json_object_new_object();
    json_object *decisions = json_put_array(root, "decisions");
    for (size_t i = 0; i < analysis->advice.count; i++) {
        json_object *decision = json_add_object(decisions);
        json_put_text(decision, "line", analysis->advice.decisions[i].line);
        json_put_text(decision, "evidence", analysis->advice.decisions[i].evidence);
    }
    json_object *functions = json_put_array(root, "functions");
    for (size_t i = 0; i < analysis->n_hot; i++) {
        const struct record *record = &analysis->profile->records[analysis->hot[i].index];
        json_object *function = json_add_function(functions, record);
        json_put_count(function, "entry", record_entry_count(record));
        json_put_count(function, "weight", graph_weight(&record->graph));
        json_put_count(function, "size", graph_size(&record->graph));
        json_put_sites(function, &analysis->index, record);
    }
    json_print(root);
}

static void analyze(const struct profile *profile, bool json)
{
    struct analysis analysis = {profile, profile_summary(profile), function_index_of(profile),
                                .hot = XNEWVEC(struct ranked, profile->n_records)};
    analysis.advice = advise(profile, &analysis.index, &analysis.summary);
    for (size_t i = 0; i < profile->n_records; i++) {
        uint64_t weight = graph_weight(&profile->records[i].graph);
        if (summary_is_hot(&analysis.summary, weight))
            analysis.hot[analysis.n_hot++] = (struct ranked){(double)weight, i};
    }
    sort_ranked(analysis.hot, analysis.n_hot);
    (json ? print_json : print_guide)(&analysis);
    advice_free(&analysis.advice);
    free(analysis.index.entries);
    free(analysis.hot);
}

static int run(int argc, char **argv)
{
    static const struct option options[] = {{"guide", required_argument, NULL, 'g'},
                                            {"json", no_argument, NULL, 'j'},
                                            HELP_OPTION,
                                            {0}};
    const char *guide = NULL;
    bool json = false;
    for (int option; (option = next_option(argc, argv, "h", options)) != -1;) {
        guide = option == 'g' ? optarg : guide;
        json |= option == 'j';
    }
    if (guide && json)
        usage_error("--guide lists nothing, and so takes no --json");
    struct profile profile = load_profile(take_operands(argc, argv, 1, 1)[0]);
    bool failed = guide && report_lines_outside(guide, &profile);
    if (!guide)
        analyze(&profile, json);
    profile_free(&profile);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

const struct command analyze_command = {
    "analyze", "[--json | --guide FILE] DB",
    "Write a guide: what to specialise and inline, and why",
    "  --json        the decisions, and the hot functions with their sizes and values\n"
    "  --guide FILE  instead, fail if FILE has lines that cannot apply to this program\n\n"
    "use= takes such decisions by itself.  A guide is for reading, for overruling them, and for\n"
    "builds with no profile: give it to the plugin as guide=FILE.\n",
    run};
