#include "profdb/tool/optimize/steps.h"

#include "profdb/profile/profile.h"
#include "profdb/store/database.h"
#include "profdb/tool/cli.h"
#include "profdb/tool/files.h"
#include "profdb/tool/optimize/interception.h"
#include "profdb/tool/optimize/processes.h"
#include "profdb/tool/optimize/products.h"

#include <libiberty.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

void announce_step(struct job *job, const char *what, const char *command)
{
    unsigned n_steps = 4 + (unsigned)job->trainings.count +
                       (job->refines ? 1 + (unsigned)job->trainings.count : 0);
    fflush(stdout);
    if (job->choice)
        fprintf(stderr, "[%s] %s: %s\n", job->choice, what, command);
    else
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
void abandon(struct job *job)
{
    bool is_taken = !job->has_profile && access(job->output, F_OK) == 0;
    char *path = concat(job->output, is_taken ? ".partial" : "", NULL);
    if (job->interim)
        fprintf(stderr, "arcprof: the tree now holds %s; rebuild before you ship it\n",
                job->interim);
    if (save_counts(job, path) || job->has_profile)
        fprintf(stderr, "arcprof: the profile so far is in %s\n", path);
    exit(interruption() ? 128 + interruption() : EXIT_FAILURE);
}

static void judge_build(struct job *job, const struct journal *journal)
{
    if (!journal->n_compiled) {
        explain_idle_build(journal, job->products.count);
        abandon(job);
    }
    if (journal->n_covered == journal->n_compiled) {
        complain("the build compiles everything for gcov, and so without arcprof.  Make a build "
                 "without --coverage");
        abandon(job);
    }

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

bool run_build(struct job *job, const char *what, const char *counts, const char *profile)
{
    announce_step(job, what, job->build);
    choose_build(&job->workspace, counts, profile);
    double seconds;
    bool built = run_command(&job->workspace, job->build, "building", &seconds);
    /* What the build ran, such as its own generators, is no training.  */
    if (counts)
        remove_tree(counts);
    if (job->has_profile)
        restore_profile(job->profile);
    return built;
}

bool run_trainings(struct job *job)
{
    double seconds;
    bool ran = start_server(&job->workspace, &job->workload.server);
    for (size_t i = 0; ran && i < job->trainings.count; i++) {
        announce_step(job, "training", job->trainings.items[i]);
        ran = run_command(&job->workspace, job->trainings.items[i], "training", &seconds);
    }
    ran &= stop_server(&job->workspace, &job->workload.server);
    if (job->has_profile)
        restore_profile(job->profile);
    return ran;
}

void build_step(struct job *job, const char *what, const char *counts)
{
    free(job->counts);
    job->counts = counts ? concat(job->workspace.folder, "/", counts, NULL) : NULL;
    job->interim = counts ? "a training build" : NULL;
    if (!run_build(job, what, job->counts, job->has_profile ? job->profile : NULL))
        abandon(job);
    struct journal journal = read_journal(&job->workspace);
    paths_free(&job->products);
    job->products = find_products(&job->workspace, &journal.linked);
    judge_build(job, &journal);
    if (job->step > 1)
        keep_our_products(&job->products);
    journal_free(&journal);
}

void train_step(struct job *job)
{
    if (!run_trainings(job))
        abandon(job);
    if (!job->has_profile && access(job->counts, F_OK) == 0)
        name_unloaded_libraries(&job->products, job->counts);
    if (!job->has_profile && job->excluded)
        name_idle_exclusions(job->excluded);
    if (!save_counts(job, job->output)) {
        fputs("arcprof: training ran nothing that the build compiled.  Does it run an installed "
              "copy?\n",
              stderr);
        abandon(job);
    }
    job->has_profile = true;
}
