/* arcprof optimize: from an untouched project to a faster binary.  */
#include "profdb/store/folder.h"
#include "profdb/tool/cli.h"
#include "profdb/tool/commands/commands.h"
#include "profdb/tool/files.h"
#include "profdb/tool/flag-list.h"
#include "profdb/tool/optimize/choices.h"
#include "profdb/tool/optimize/compare.h"
#include "profdb/tool/optimize/permanent.h"
#include "profdb/tool/optimize/processes.h"
#include "profdb/tool/optimize/products.h"
#include "profdb/tool/optimize/steps.h"

#include <libiberty.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const uint64_t greatest_rounds = 100000;

/* For the exits of die.  */
static struct workspace *open_workspace;

static void clean_up(void)
{
    if (open_workspace)
        workspace_close(open_workspace);
}

static bool check(const struct job *job)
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
    bool passes = !job->products.count ||
                  check_command.run((int)words.count - 1, words.items) == EXIT_SUCCESS;
    if (!job->products.count)
        puts("The build linked no program, so there is none to check.");
    putchar('\n');
    paths_free(&words);
    return passes;
}

static struct job read_options(int argc, char **argv, struct choices *choices)
{
    static const struct option options[] = {{"build", required_argument, NULL, 'b'},
                                            {"train", required_argument, NULL, 't'},
                                            {"measure", required_argument, NULL, 'm'},
                                            {"server", required_argument, NULL, 's'},
                                            {"ready", required_argument, NULL, 'y'},
                                            {"stop", required_argument, NULL, 'p'},
                                            {"rate", required_argument, NULL, 'R'},
                                            {"cost", required_argument, NULL, 'C'},
                                            {"exclude", required_argument, NULL, 'x'},
                                            {"refine", no_argument, NULL, 'r'},
                                            {"try", required_argument, NULL, 'c'},
                                            {"rounds", required_argument, NULL, 'n'},
                                            {"output", required_argument, NULL, 'o'},
                                            HELP_OPTION,
                                            {0}};
    struct job job = {.output = "arcprof.profdb"};
    struct server *server = &job.workload.server;
    for (int option; (option = next_option(argc, argv, "ho:", options)) != -1;) {
        const char **text = option == 'b'   ? &job.build
                            : option == 'm' ? &job.measure
                            : option == 's' ? &server->start
                            : option == 'y' ? &server->ready
                            : option == 'p' ? &server->stop
                            : option == 'x' ? &job.excluded
                                            : NULL;
        if (text && *text)
            usage_error("only --train and --try can be given twice; join commands with &&, and "
                        "patterns with commas");
        if (text)
            *text = optarg;
        if (option == 'R' || option == 'C')
            choose_figure(&job.workload, option == 'R' ? PRINTED_RATE : PRINTED_COST, optarg);
        job.output = option == 'o' ? optarg : job.output;
        job.refines |= option == 'r';
        if (option == 'n')
            job.rounds = bounded_argument("--rounds", greatest_rounds);
        if (option == 'c')
            request_choices(choices, optarg);
        if (option == 't')
            paths_add(&job.trainings, xstrdup(optarg));
    }
    take_operands(argc, argv, 0, 0);
    if (!job.build || !job.trainings.count)
        usage_error("both --build and --train are needed");
    if (!server->start && (server->ready || server->stop))
        usage_error("--ready and --stop are only for a --server");
    if (server->start && !job.workload.pattern)
        job.workload.metric = SERVER_TIME;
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
    struct choices choices = {0};
    struct job job = read_options(argc, argv, &choices);
    check_replaceable_profile(job.output);
    job.profile = from_root(job.output);
    atexit(clean_up);
    workspace_open(open_workspace = &job.workspace, job.excluded);
    catch_signals();

    build_step(&job, "building as it is", NULL);
    keep_copies(&job.workspace, PLAIN_BUILD, &job.products);
    list_choices(&choices, &job);
    build_step(&job, "building for training", "counts");
    train_step(&job);
    /* These come first, so that the tree is left with the objects of the last build.  */
    build_choices(&choices, &job);
    if (job.refines) {
        build_step(&job, "building for the refining round", "refining");
        train_step(&job);
    }
    build_step(&job, "building with the profile", NULL);
    if (!check(&job))
        abandon(&job);

    char *trainings = all_trainings(&job);
    struct timing timing = {&job.workspace, &job.workload, job.measure ? job.measure : trainings,
                            .rounds = job.rounds};
    announce_step(&job, "timing both builds", timing.command);
    if (!compare_builds(&timing, &job.products) || !compare_choices(&choices, &timing))
        abandon(&job);
    print_permanent_lines(from_here(job.profile), job.build, job.excluded);

    workspace_close(&job.workspace);
    open_workspace = NULL;
    choices_free(&choices);
    paths_free(&timing.products);
    paths_free(&job.products);
    paths_free(&job.trainings);
    free(trainings);
    free(job.profile);
    return EXIT_SUCCESS;
}

const struct command optimize_command = {
    "optimize", "--build CMD --train CMD [OPTION...]",
    "Build, train, rebuild and compare, with no change to a project",
    "  --build CMD    builds everything afresh with GCC, as 'make clean && make' does\n"
    "  --train CMD    runs the program on typical work; may be given several times\n"
    "  --measure CMD  is timed (default: the training)\n"
    "  --server CMD   starts a server for those to drive, on the local port $" PORT_VARIABLE "\n"
    "  --ready CMD    succeeds once it is ready (default: once that port takes a connection)\n"
    "  --stop CMD     stops it (default: SIGTERM)\n"
    "  --rate REGEX   compare the number that the measured command prints, in the pattern's\n"
    "                 group, in place of its time or the server's CPU time; more is better\n"
    "  --cost REGEX   the same, where less is better\n"
    "  --exclude LIST leave these source files or folders, such as tests, out of the profile\n"
    "  --refine       train a second time, on the optimised code\n"
    "  --try LIST     also build and time these, between commas: " CHOICE_NAMES "\n"
    "  --rounds N     time each build N times (default: from 6 to 40, for about 15 seconds)\n"
    "  -o DB          the profile to write (default: arcprof.profdb)\n\n"
    "The commands are run by sh, in this folder.  The status is 0 even if there is no gain.\n",
    run};
