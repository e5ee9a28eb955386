/* arcprof report: one page of HTML.  */
#include "profdb/tool/report/report.h"

#include "profdb/graph/graph.h"
#include "profdb/profile/profile.h"
#include "profdb/profile/source-path.h"
#include "profdb/store/folder.h"
#include "profdb/tool/binaries.h"
#include "profdb/tool/cli.h"
#include "profdb/tool/commands/commands.h"
#include "profdb/tool/draft.h"
#include "profdb/tool/files.h"
#include "profdb/tool/outcomes.h"
#include "profdb/tool/provenance.h"
#include "profdb/tool/view/sources.h"

#include <libiberty.h>
#include <stdio.h>
#include <stdlib.h>

/* Of the profile's weight.  */
static const double least_applied_share = 0.9;

/* The page may be shared, so it names no home.  */
static char *shown(const char *path)
{
    return display_path(path, getpwd());
}

static void warn(struct report *report, char *text)
{
    fprintf(stderr, "arcprof: %s\n", text);
    paths_add(&report->warnings, text);
}

static double applied_share(const struct report *report)
{
    double applied = 0, total = 0;
    for (size_t r = 0; r < report->profile->n_records; r++) {
        const struct record_outcome *found = &report->outcomes[r];
        double weight = (double)graph_weight(&report->profile->records[r].graph);
        total += found->outcome == OUTCOME_SUPERSEDED ? 0 : weight;
        applied += weight * outcome_applied(found);
    }
    return total > 0 ? applied / total : 1;
}

static void read_binaries(struct report *report, const char *database, char **paths)
{
    struct binaries binaries = {0};
    uint64_t digest = digest_of(database);
    for (; *paths; paths++) {
        size_t before = binaries.remarks.size;
        struct binary binary = judge_binary(&binaries, *paths, report->profile, digest);
        const char *fault =
            binary.provenance != BUILT_FROM_IT ? provenance_fault(binary.provenance)
            : binary.has_unoptimised_unit
                ? "some of it was compiled with no -O, where a profile gains nothing"
            : binaries.remarks.size == before ? "it has no remarks; name it as it was before strip"
                                              : NULL;
        char *name = shown(*paths);
        if (fault)
            warn(report, xasprintf("%s: %s", name, fault));
        free(name);
    }
    report->outcomes = find_outcomes(report->profile, &binaries);
    double applied = applied_share(report);
    if (applied < least_applied_share)
        warn(report, xasprintf("%.1f%% of the profile's weight was applied to these binaries",
                               100 * applied));
    report->remarks = place_remarks(&binaries, &report->listing, &report->calls);
    binaries_free(&binaries);
}

static void print_against(struct report *report, const char *path, struct sources *sources)
{
    struct profile profile = load_profile(path);
    char *title = shown(path);
    struct base base = base_of(title, &profile, &report->listing, sources);
    report->base = &base;
    print_page(report);
    report->base = NULL;
    base_free(&base);
    free(title);
    profile_free(&profile);
}

static int run(int argc, char **argv)
{
    static const struct option options[] = {{"output", required_argument, NULL, 'o'},
                                            {"base", required_argument, NULL, 'b'},
                                            SOURCE_OPTION,
                                            HELP_OPTION,
                                            {0}};
    const char *output = NULL, *root = NULL, *base = NULL;
    for (int option; (option = next_option(argc, argv, "ho:", options)) != -1;)
        *(option == 'o' ? &output : option == 'b' ? &base : &root) = optarg;
    char **operands = take_operands(argc, argv, 1, argc);
    if (!output)
        usage_error("-o must name the page to write");
    if (base)
        refuse_to_overwrite(output, base);

    struct profile profile = load_profile(operands[0]);
    struct sources sources = sources_under(root, output);
    char *title = shown(operands[0]);
    struct report report = {title,
                            &profile,
                            profile_summary(&profile),
                            function_index_of(&profile),
                            listing_of(&profile, &sources),
                            .calls = call_sites_of(&profile)};
    if (operands[1])
        read_binaries(&report, operands[0], operands + 1);
    struct draft draft = start_draft(output, operands);
    if (base)
        print_against(&report, base, &sources);
    else
        print_page(&report);
    finish_draft(&draft);
    warn_of_lost_sources(&report.listing.lost);

    placed_remarks_free(&report.remarks);
    paths_free(&report.warnings);
    free(title);
    free(report.outcomes);
    free(report.index.entries);
    call_sites_free(&report.calls);
    listing_free(&report.listing);
    sources_free(&sources);
    profile_free(&profile);
    return EXIT_SUCCESS;
}

const struct command report_command = {
    "report", "-o OUT.html [--base DB] [--source DIR] DB [BINARY...]",
    "Write a profile as one page of HTML",
    "  -o OUT.html   the page, which needs no other file and holds the functions' source\n"
    "  --base DB     another profile, to compare with\n"
    "  --source DIR  " SOURCE_HELP "  BINARY        an optimised build, before strip: adds what "
    "was stale, and what each pass\n                did or declined\n",
    run};
