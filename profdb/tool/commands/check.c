/* arcprof check: how much of a profile's weight reached the finished binaries.  */
#include "profdb/base/percentage.h"
#include "profdb/graph/graph.h"
#include "profdb/profile/profile.h"
#include "profdb/profile/record.h"
#include "profdb/tool/binaries.h"
#include "profdb/tool/cli.h"
#include "profdb/tool/commands/commands.h"
#include "profdb/tool/files.h"
#include "profdb/tool/guides.h"
#include "profdb/tool/json.h"
#include "profdb/tool/link-order.h"
#include "profdb/tool/outcomes.h"
#include "profdb/tool/output.h"
#include "profdb/tool/provenance.h"
#include "profdb/tool/unprofiled.h"

#include <inttypes.h>
#include <libiberty.h>
#include <stdio.h>
#include <stdlib.h>

/* How many of the worst functions the text names.  */
static const size_t offender_limit = 10;

enum part {
    PART_EXACT,
    PART_RECOVERED,
    PART_STALE,
    PART_OPTIONS,
    PART_NOT_OFFERED,
    N_PARTS
};

static const struct {
    const char *key, *title, *meaning;
} parts[N_PARTS] = {
    {"exact", "exact", "applied as it was measured"},
    {"recovered", "recovered", "carried over to code that differs"},
    {"stale", "stale", "lost to edits"},
    {"other_options", "other options",
     "lost where the same source is built otherwise than in training"},
    {"not_offered", "never offered", "in units built without it, or in other binaries"},
};

static const struct {
    const char *key, *meaning;
} orders[] = {
    [ORDERED_NOT_ASKED] = {"none", NULL},
    [ORDERED_YES] = {"applied", "was applied"},
    [ORDERED_BY_LLD] = {"lld", "was left to lld"},
    [ORDERED_NO] = {"not applied",
                    "was not applied; link with GNU ld, gold or lld, or with -flto and "
                    "-fuse-ld=mold, and let any linker script sort .text.sorted.*"},
    [ORDERED_UNKNOWN] = {"unknown", "cannot be seen, as the symbol table lacks the hot functions"},
};

struct report {
    const struct profile *profile;
    const struct record_outcome *outcomes;
    double weights[N_PARTS], total; /* Superseded records are in neither.  */
    size_t n_superseded;
    struct ranked *offenders; /* Every record that ran and is not exact, by weight lost.  */
    size_t n_offenders;
    double late_applied, late_total;
    const struct binary *binaries;
    size_t n_binaries;
    struct unprofiled unprofiled;
};

static void account_for(struct report *report, size_t index)
{
    const struct record_outcome *found = &report->outcomes[index];
    if (found->outcome == OUTCOME_SUPERSEDED) {
        report->n_superseded++;
        return;
    }
    double weight = (double)graph_weight(&report->profile->records[index].graph);
    report->total += weight;
    if (found->outcome == OUTCOME_EXACT) {
        report->weights[PART_EXACT] += weight;
        return;
    }
    double recovered = weight * outcome_applied(found);
    bool offered = found->outcome == OUTCOME_MATCHED || found->outcome == OUTCOME_GONE;
    report->weights[PART_RECOVERED] += recovered;
    enum part lost_to = !offered             ? PART_NOT_OFFERED
                        : found->is_unedited ? PART_OPTIONS
                                             : PART_STALE;
    report->weights[lost_to] += weight - recovered;
    if (weight > 0)
        report->offenders[report->n_offenders++] = (struct ranked){weight - recovered, index};
}

static void account_for_late_records(struct report *report, const struct binaries *binaries)
{
    const struct profile *late = report->profile->late;
    for (size_t i = 0; late && i < late->n_records; i++) {
        double weight = (double)graph_weight(&late->records[i].graph);
        report->late_total += weight;
        if (late_outcome(binaries, &late->records[i]).outcome == OUTCOME_EXACT)
            report->late_applied += weight;
    }
}

static double share(const struct report *report, double weight)
{
    return report->total > 0 ? weight / report->total : 0;
}

static double applied_share(const struct report *report)
{
    /* From what was lost, so that no rounding keeps a full profile from 100%.  */
    double lost = report->weights[PART_STALE] + report->weights[PART_OPTIONS] +
                  report->weights[PART_NOT_OFFERED];
    return share(report, report->total - lost);
}

static double share_of_offender(const struct report *report, size_t i)
{
    const struct record *record = &report->profile->records[report->offenders[i].index];
    return share(report, (double)graph_weight(&record->graph));
}

static void print_json(const struct report *report)
{
    json_object *root = json_object_new_object();
    json_put_share(root, "applied", applied_share(report));
    for (enum part part = 0; part < N_PARTS; part++)
        json_put_share(root, parts[part].key, share(report, report->weights[part]));
    json_put_count(root, "superseded_records", report->n_superseded);
    if (report->late_total > 0)
        json_put_share(root, "late_applied", report->late_applied / report->late_total);
    json_object *binaries = json_put_array(root, "binaries");
    for (size_t i = 0; i < report->n_binaries; i++) {
        json_object *binary = json_add_object(binaries);
        json_put_text(binary, "path", report->binaries[i].path);
        json_put_text(binary, "profile", provenance_key(report->binaries[i].provenance));
        json_object_object_add(binary, "optimised",
                               json_object_new_boolean(!report->binaries[i].has_unoptimised_unit));
        json_put_text(binary, "order", orders[report->binaries[i].ordered].key);
    }
    json_object *unprofiled = json_put_array(root, "unprofiled");
    for (size_t i = 0; i < report->unprofiled.count; i++) {
        json_object *function = json_add_object(unprofiled);
        if (report->unprofiled.functions[i].name)
            json_put_text(function, "demangled", report->unprofiled.functions[i].name);
        json_put_count(function, "size", report->unprofiled.functions[i].size);
    }
    json_object *offenders = json_put_array(root, "offenders");
    for (size_t i = 0; i < report->n_offenders; i++) {
        size_t index = report->offenders[i].index;
        json_object *function = json_add_function(offenders, &report->profile->records[index]);
        json_put_text(function, "status", outcome_name(&report->outcomes[index]));
        json_put_share(function, "share", share_of_offender(report, i));
        json_put_share(function, "lost", share(report, report->offenders[i].key));
    }
    json_print(root);
}

static void print_remainder(size_t count)
{
    if (count > offender_limit)
        printf("and %zu more, which --json lists\n", count - offender_limit);
}

static void print_unprofiled(const struct unprofiled *unprofiled)
{
    if (unprofiled->count)
        printf("\nCode with no profile, which no share above counts; train again if it is "
               "hot:\n\n%12s  function\n",
               "instructions");
    for (size_t i = 0; i < unprofiled->count && i < offender_limit; i++) {
        const struct unprofiled_function *function = &unprofiled->functions[i];
        printf("%12" PRIu64 "  %s\n", function->size,
               function->name ? function->name : "(its name was stripped)");
    }
    print_remainder(unprofiled->count);
}

static void print_text(const struct report *report)
{
    printf("%.1f%% of the profile's weight was applied\n\n", 100 * applied_share(report));
    for (enum part part = 0; part < N_PARTS; part++)
        printf("  %-13s %5.1f%%  %s\n", parts[part].title,
               100 * share(report, report->weights[part]), parts[part].meaning);
    if (report->late_total > 0)
        printf("\n%.1f%% of the refining round's weight was applied\n",
               100 * report->late_applied / report->late_total);
    for (size_t i = 0, n_printed = 0; i < report->n_binaries; i++)
        if (report->binaries[i].ordered != ORDERED_NOT_ASKED)
            printf("%s%s: the function order %s\n", n_printed++ ? "" : "\n",
                   report->binaries[i].path, orders[report->binaries[i].ordered].meaning);
    for (size_t i = 0; i < report->n_binaries; i++)
        if (report->binaries[i].has_unoptimised_unit)
            printf("\n%s: some of it was compiled with no -O, where a profile gains nothing\n",
                   report->binaries[i].path);
    if (report->n_superseded)
        printf("\nNot counted: %zu records of older bodies, which 'arcprof prune' drops.\n",
               report->n_superseded);
    if (report->n_offenders)
        printf("\n%7s %7s  %-13s  function\n", "lost", "weight", "status");
    for (size_t i = 0; i < report->n_offenders && i < offender_limit; i++) {
        size_t index = report->offenders[i].index;
        printf("%6.1f%% %6.1f%%  %-13s  ", 100 * share(report, report->offenders[i].key),
               100 * share_of_offender(report, i), outcome_name(&report->outcomes[index]));
        print_function(&report->profile->records[index]);
    }
    print_remainder(report->n_offenders);
    print_unprofiled(&report->unprofiled);
}

static double percentage_argument(void)
{
    double percentage;
    if (!parse_percentage(optarg, &percentage))
        usage_error("--min takes a percentage from 0 to 100, not '%s'", optarg);
    return percentage;
}

static int run(int argc, char **argv)
{
    static const struct option options[] = {{"min", required_argument, NULL, 'm'},
                                            {"guide", required_argument, NULL, 'g'},
                                            {"json", no_argument, NULL, 'j'},
                                            HELP_OPTION,
                                            {0}};
    double minimum = -1;
    const char *guide = NULL;
    bool json = false;
    for (int option; (option = next_option(argc, argv, "h", options)) != -1;) {
        minimum = option == 'm' ? percentage_argument() : minimum;
        guide = option == 'g' ? optarg : guide;
        json |= option == 'j';
    }
    char **operands = take_operands(argc, argv, 2, argc);

    struct profile profile = load_profile(operands[0]);
    struct binaries binaries = {0};
    uint64_t digest = digest_of(operands[0]);
    struct binary *each = XNEWVEC(struct binary, argc);
    size_t count = 0;
    for (; operands[count + 1]; count++)
        each[count] = judge_binary(&binaries, operands[count + 1], &profile, digest);
    struct record_outcome *outcomes = find_outcomes(&profile, &binaries);
    struct report report = {&profile,
                            outcomes,
                            .binaries = each,
                            .n_binaries = count,
                            .offenders = XNEWVEC(struct ranked, profile.n_records),
                            .unprofiled = find_unprofiled(&binaries)};
    for (size_t i = 0; i < profile.n_records; i++)
        account_for(&report, i);
    account_for_late_records(&report, &binaries);
    sort_ranked(report.offenders, report.n_offenders);
    (json ? print_json : print_text)(&report);

    double applied = 100 * applied_share(&report);
    fflush(stdout);
    size_t n_faults = guide ? report_unapplied_lines(guide, &binaries.manifest) : 0;
    /* A guide needs no profile.  */
    bool needs_profile = !guide || minimum >= 0;
    for (const struct binary *binary = each; binary < each + count; binary++)
        if (binary->provenance != BUILT_FROM_IT &&
            (needs_profile || binary->provenance != BUILT_WITHOUT_PROFILE))
            n_faults += complain("%s: %s", binary->path, provenance_fault(binary->provenance));
    if (needs_profile && applied == 0)
        n_faults += complain("none of the profile's weight was applied");
    else if (applied < minimum)
        n_faults += complain("%.2f%% of the profile's weight was applied, which is under %g%%",
                             applied, minimum);
    unprofiled_free(&report.unprofiled);
    free(report.offenders);
    free(outcomes);
    free(each);
    binaries_free(&binaries);
    profile_free(&profile);
    return n_faults ? EXIT_FAILURE : EXIT_SUCCESS;
}

const struct command check_command = {
    "check", "[--min PCT] [--guide FILE] [--json] DB BINARY...",
    "Say how much of a profile reached these binaries",
    "  --min PCT     fail unless exact plus recovered weight is at least PCT\n"
    "  --guide FILE  fail if the binaries were built without some line of FILE taking effect\n"
    "  --json        shares from 0 to 1, and every function that is not exact\n\n"
    "Name every executable and shared library that training ran.  With no option, it fails if\n"
    "one was not built from DB as it is now.\n",
    run};
