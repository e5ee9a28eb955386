/* arcprof optimize: from an untouched project to a faster binary.  */
#include "profdb/profile/profile.h"
#include "profdb/store/database.h"
#include "profdb/store/folder.h"
#include "profdb/tool/cli.h"
#include "profdb/tool/commands/commands.h"
#include "profdb/tool/files.h"
#include "profdb/tool/flag-list.h"
#include "profdb/tool/optimize/compare.h"
#include "profdb/tool/optimize/interception.h"
#include "profdb/tool/optimize/permanent.h"
#include "profdb/tool/optimize/products.h"
#include "profdb/tool/optimize/workspace.h"

#include <libiberty.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define REBUILD_ADVICE "'make clean && make', or 'cmake --build DIR --clean-first'"

static const uint64_t greatest_rounds = 100000;

struct job {
    const char *build, *measure, *output;
    struct paths trainings;
    bool refines;
    uint64_t rounds;

    struct workspace workspace;
    char *profile;    /* The output's absolute path.  */
    char *counts;     /* The folder in which training counts now, or null.  */
    bool has_profile; /* This run has written the output.  */
    unsigned step;
    size_t n_compiled;     /* By the first build.  */
    struct paths products; /* Of the latest.  */
};

/* For the exits of die.  */
static struct workspace *open_workspace;

static void clean_up(void)
{
    if (open_workspace)
        workspace_close(open_workspace);
}

static void announce(struct job *job, const char *what, const char *command)
{
    unsigned n_steps = 4 + (unsigned)job->trainings.count +
                       (job->refines ? 1 + (unsigned)job->trainings.count : 0);
    fflush(stdout);
    fprintf(stderr, "[%u/%u] %s: %s\n", ++job->step, n_steps, what, command);
}

/* Adds the latest counts to the profile, and writes that to PATH.  False if there are none.  */
static bool save_counts(struct job *job, const char *path)
{
    struct profile profile = {0};
    char *error = NULL;
    if (job->has_profile)
        restore_profile(job->profile);
    bool loaded = job->counts && database_load(job->counts, &profile, &error);
    bool has_counts = loaded && (profile_summary(&profile).weight || profile.late);
    if (has_counts && job->has_profile && !database_load(job->profile, &profile, &error))
        die("%s", error);
    char *spare = concat(job->workspace.journal, SPARE_SUFFIX, NULL);
    if (has_counts) {
        save_profile(&profile, path);
        save_profile(&profile, spare);
    }
    free(spare);
    profile_free(&profile);
    free(error);
    if (has_counts)
        remove_tree(job->counts);
    return has_counts;
}

/* Half a training must not replace a whole profile.  */
static _Noreturn void stop(struct job *job)
{
    bool is_taken = !job->has_profile && access(job->output, F_OK) == 0;
    char *path = concat(job->output, is_taken ? ".partial" : "", NULL);
    if (job->counts)
        fputs("arcprof: the tree now holds a training build; rebuild before you ship it\n", stderr);
    if (save_counts(job, path) || job->has_profile)
        fprintf(stderr, "arcprof: the profile so far is in %s\n", path);
    exit(interruption() ? 128 + interruption() : EXIT_FAILURE);
}

static void judge_build(struct job *job, const struct journal *journal)
{
    if (job->step == 1 && !journal->n_compiled)
        fputs("arcprof: the build compiled nothing with GCC.  It must recompile everything each "
              "time, as with " REBUILD_ADVICE
              "; and not use another compiler, or clear the environment\n",
              stderr);
    else if (!journal->n_compiled)
        fputs("arcprof: the build recompiled nothing, as it saw no change.  Make it start afresh, "
              "as with " REBUILD_ADVICE "\n",
              stderr);
    if (!journal->n_compiled)
        stop(job);

    if (job->step == 1 && 2 * journal->n_unoptimised > journal->n_compiled)
        fprintf(stderr,
                "arcprof: warning: %zu of %zu files were compiled with no -O, so a profile can do "
                "little; make a release build\n",
                journal->n_unoptimised, journal->n_compiled);
    if (job->step == 1)
        job->n_compiled = journal->n_compiled;
    else if (journal->n_compiled < job->n_compiled)
        fprintf(stderr,
                "arcprof: warning: only %zu of the first build's %zu files were recompiled\n",
                journal->n_compiled, job->n_compiled);
}

/* COUNTS names a folder of the workspace, for a build that counts.  */
static void build(struct job *job, const char *what, const char *counts)
{
    announce(job, what, job->build);
    free(job->counts);
    job->counts = counts ? concat(job->workspace.folder, "/", counts, NULL) : NULL;
    choose_build(&job->workspace, job->counts, job->has_profile ? job->profile : NULL);
    double seconds;
    bool built = run_command(&job->workspace, job->build, "building", &seconds);
    /* What the build ran, such as its own generators, is no training.  */
    if (job->counts)
        remove_tree(job->counts);
    if (job->has_profile)
        restore_profile(job->profile);
    if (!built)
        stop(job);
    struct journal journal = read_journal(&job->workspace);
    judge_build(job, &journal);
    paths_free(&job->products);
    job->products = find_products(&job->workspace, &journal.linked);
    if (job->step > 1)
        keep_our_products(&job->products);
    paths_free(&journal.linked);
}

static void train(struct job *job)
{
    double seconds;
    for (size_t i = 0; i < job->trainings.count; i++) {
        announce(job, "training", job->trainings.items[i]);
        if (!run_command(&job->workspace, job->trainings.items[i], "training", &seconds))
            stop(job);
    }
    if (!job->has_profile && access(job->counts, F_OK) == 0)
        name_unloaded_libraries(&job->products, job->counts);
    if (!save_counts(job, job->output)) {
        fputs("arcprof: training ran nothing that the build compiled.  Does it run an installed "
              "copy?\n",
              stderr);
        stop(job);
    }
    job->has_profile = true;
}

static void check(const struct job *job)
{
    struct paths words = {0};
    paths_add(&words, xstrdup("arcprof"));
    paths_add(&words, xstrdup("--"));
    paths_add(&words, xstrdup(job->output));
    for (size_t i = 0; i < job->products.count; i++)
        paths_add(&words, xstrdup(from_here(job->products.items[i])));
    paths_add(&words, NULL);
    optind = 0;
    putchar('\n');
    if (job->products.count)
        check_command.run((int)words.count - 1, words.items);
    else
        puts("The build linked no program, so there is none to check.");
    putchar('\n');
    paths_free(&words);
}

static struct job read_options(int argc, char **argv)
{
    static const struct option options[] = {{"build", required_argument, NULL, 'b'},
                                            {"train", required_argument, NULL, 't'},
                                            {"measure", required_argument, NULL, 'm'},
                                            {"refine", no_argument, NULL, 'r'},
                                            {"rounds", required_argument, NULL, 'n'},
                                            {"output", required_argument, NULL, 'o'},
                                            HELP_OPTION,
                                            {0}};
    struct job job = {.output = "arcprof.profdb"};
    for (int option; (option = next_option(argc, argv, "ho:", options)) != -1;) {
        if ((option == 'b' && job.build) || (option == 'm' && job.measure))
            usage_error("only --train can be given twice; join commands with &&");
        job.build = option == 'b' ? optarg : job.build;
        job.measure = option == 'm' ? optarg : job.measure;
        job.output = option == 'o' ? optarg : job.output;
        job.refines |= option == 'r';
        if (option == 'n')
            job.rounds = bounded_argument("--rounds", greatest_rounds);
        if (option == 't')
            paths_add(&job.trainings, xstrdup(optarg));
    }
    take_operands(argc, argv, 0, 0);
    if (!job.build || !job.trainings.count)
        usage_error("both --build and --train are needed");
    return job;
}

static char *all_trainings(const struct job *job)
{
    char *command = xstrdup(job->trainings.count == 1 ? job->trainings.items[0] : "");
    for (size_t i = 0; job->trainings.count > 1 && i < job->trainings.count; i++) {
        char *word = quoted(job->trainings.items[i]);
        command = reconcat(command, command, i ? " && " : "", "sh -c ", word, NULL);
        free(word);
    }
    return command;
}

static int run(int argc, char **argv)
{
    struct job job = read_options(argc, argv);
    check_replaceable_profile(job.output);
    job.profile = from_root(job.output);
    atexit(clean_up);
    workspace_open(open_workspace = &job.workspace);

    build(&job, "building as it is", NULL);
    keep_copies(&job.workspace, PLAIN_BUILD, &job.products);
    build(&job, "building for training", "counts");
    train(&job);
    if (job.refines) {
        build(&job, "building for the refining round", "refining");
        train(&job);
    }
    build(&job, "building with the profile", NULL);
    check(&job);

    char *trainings = all_trainings(&job);
    const char *measure = job.measure ? job.measure : trainings;
    announce(&job, "timing both builds", measure);
    if (!compare_builds(&job.workspace, &job.products, measure, job.rounds))
        stop(&job);
    print_permanent_lines(from_here(job.profile), job.build);

    workspace_close(&job.workspace);
    open_workspace = NULL;
    paths_free(&job.products);
    paths_free(&job.trainings);
    free(trainings);
    free(job.profile);
    return EXIT_SUCCESS;
}

const struct command optimize_command = {
    "optimize", "--build CMD --train CMD [--measure CMD] [--refine] [--rounds N] [-o DB]",
    "Build, train, rebuild and compare, with no change to a project",
    "  --build CMD    builds everything afresh with GCC, as 'make clean && make' does\n"
    "  --train CMD    runs the program on typical work; may be given several times\n"
    "  --measure CMD  is timed (default: the training)\n"
    "  --refine       train a second time, on the optimised code\n"
    "  --rounds N     time each build N times (default: from 6 to 40, for about 15 seconds)\n"
    "  -o DB          the profile to write (default: arcprof.profdb)\n\n"
    "The commands are run by sh, in this folder.  The status is 0 even if there is no gain.\n",
    run};
