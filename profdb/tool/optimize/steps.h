/* The builds and the training of arcprof optimize.  A step that fails ends the program.  */
#ifndef ARCPROF_TOOL_OPTIMIZE_STEPS_H
#define ARCPROF_TOOL_OPTIMIZE_STEPS_H

#include "profdb/store/folder.h"
#include "profdb/tool/optimize/workspace.h"

struct job {
    const char *build, *measure, *output;
    struct paths trainings;
    bool refines;
    uint64_t rounds;

    struct workspace workspace;
    char *profile;       /* The output's absolute path.  */
    char *counts;        /* The folder in which training counts now, or null.  */
    bool has_profile;    /* This run has written the output.  */
    const char *interim; /* What the tree holds, if that is not to be shipped.  */
    unsigned step;
    size_t n_compiled;     /* By the first build.  */
    struct paths products; /* Of the latest.  */
};

void announce_step(struct job *job, const char *what, const char *command);

/* COUNTS names a folder of the workspace, for a build that counts.  */
void build_step(struct job *job, const char *what, const char *counts);
void train_step(struct job *job);

/* Saves the counts so far, and ends the program.  */
_Noreturn void abandon(struct job *job);

#endif
