/* arcprof prune: dropping the records of code that no longer exists, and what a profile may not
   hold.  */
#include "profdb/profile/privacy.h"
#include "profdb/profile/profile.h"
#include "profdb/profile/source-path.h"
#include "profdb/tool/binaries.h"
#include "profdb/tool/cli.h"
#include "profdb/tool/commands/commands.h"
#include "profdb/tool/files.h"
#include "profdb/tool/outcomes.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* Returns the number of values dropped.  */
static uint64_t drop_private_data(struct profile *profile)
{
    uint64_t weight = profile_summary(profile).weight, n_values = 0;
    for (; profile; profile = profile->late)
        for (size_t i = 0; i < profile->n_records; i++) {
            n_values += drop_private_values(&profile->records[i], weight);
            hide_homes(&profile->records[i]);
        }
    return n_values;
}

static int run(int argc, char **argv)
{
    static const struct option options[] = {
        {"output", required_argument, NULL, 'o'}, HELP_OPTION, {0}};
    const char *output = NULL;
    while (next_option(argc, argv, "ho:", options) != -1)
        output = optarg;
    char **operands = take_operands(argc, argv, 2, argc);
    if (!output)
        usage_error("-o must name the output");

    struct profile profile = load_profile(operands[0]), kept = {.training = profile.training};
    struct binaries binaries = {0};
    for (char **path = operands + 1; *path; path++)
        if (!binaries_read(&binaries, *path))
            die("%s: built without arcprof's flags, so it does not say which records it has",
                *path);

    struct record_outcome *outcomes = find_outcomes(&profile, &binaries);
    for (size_t i = 0; i < profile.n_records; i++)
        if (outcomes[i].present)
            profile_add(&kept, &profile.records[i]);
    if (kept.n_records == 0)
        die("%s: these binaries have none of its records, so nothing was written", operands[0]);
    size_t n_late = profile.late ? profile.late->n_records : 0;
    for (size_t i = 0; i < n_late; i++)
        if (late_outcome(&binaries, &profile.late->records[i]).present)
            profile_add(&kept, &profile.late->records[i]);
    uint64_t n_values = drop_private_data(&kept);
    save_profile(&kept, output);
    size_t n_kept = profile_size(&kept);
    fprintf(stderr, "arcprof: kept %zu records, and dropped %zu\n", n_kept,
            profile.n_records + n_late - n_kept);
    if (n_values)
        fprintf(stderr, "arcprof: dropped %" PRIu64 " values that are cold or may be private\n",
                n_values);

    free(outcomes);
    binaries_free(&binaries);
    profile_free(&kept);
    profile_free(&profile);
    return EXIT_SUCCESS;
}

const struct command prune_command = {
    "prune", "-o OUT DB BINARY...", "Drop the records that these binaries no longer have",
    "  -o OUT  the file to write; it may be DB\n\n"
    "Name every executable and shared library that shares the profile, built with either set\n"
    "of flags.  A stale record stays for as long as it is the best that its function has.\n"
    "Values and home folders that a profile may not hold are dropped too.\n",
    run};
