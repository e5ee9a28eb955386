/* The builds and the training of arcprof optimize.  */
#ifndef ARCPROF_TOOL_OPTIMIZE_STEPS_H
#define ARCPROF_TOOL_OPTIMIZE_STEPS_H

#include "profdb/store/folder.h"
#include "profdb/tool/optimize/workload.h"
#include "profdb/tool/optimize/workspace.h"

struct job {
    const char *build, *measure, *output, *excluded;
    struct workload workload;
    struct paths trainings;
    bool refines;
    uint64_t rounds;

    struct workspace workspace;
    char *profile;       /* The output's absolute path.  */
    char *counts;        /* The folder in which training counts now, or null.  */
    bool has_profile;    /* This run has written the output.  */
    const char *interim; /* What the tree holds, if that is not to be shipped.  */
    const char *choice;  /* The one that is being built, whose steps have no numbers; or null.  */
    unsigned step;
    size_t n_compiled;     /* By the first build.  */
    struct paths products; /* Of the latest.  */
};

void announce_step(struct job *job, const char *what, const char *command);

/* These two return false if a command failed.  COUNTS and PROFILE are paths, or null.  */
bool run_build(struct job *job, const char *what, const char *counts, const char *profile);
bool run_trainings(struct job *job);

/* COUNTS names a folder of the workspace, for a build that counts.  A step that fails ends the
 * program.  */
void build_step(struct job *job, const char *what, const char *counts);
void train_step(struct job *job);

/* Saves the counts so far, and ends the program.  */
_Noreturn void abandon(struct job *job);

#endif
