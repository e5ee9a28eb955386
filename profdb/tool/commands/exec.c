/* arcprof exec: one run of a build, with the flags added whenever GCC starts.  */
#include "profdb/tool/cli.h"
#include "profdb/tool/commands/commands.h"
#include "profdb/tool/files.h"
#include "profdb/tool/flag-list.h"
#include "profdb/tool/optimize/processes.h"
#include "profdb/tool/optimize/products.h"

#include <stdlib.h>

static struct workspace build_space;

static void close_build_space(void)
{
    workspace_close(&build_space);
}

static void explain_if_idle(void)
{
    struct journal journal = read_journal(&build_space);
    if (!journal.n_compiled) {
        struct paths products = find_products(&build_space, &journal.linked);
        explain_idle_build(&journal, products.count);
        paths_free(&products);
    }
    journal_free(&journal);
}

static int run(int argc, char **argv)
{
    static const struct option options[] = {{"into", required_argument, NULL, 'i'},
                                            {"exclude", required_argument, NULL, 'x'},
                                            {"quiet", no_argument, NULL, 'q'},
                                            HELP_OPTION,
                                            {0}};
    const char *into = NULL, *excluded = NULL;
    bool is_quiet = false;
    for (int option; (option = next_option(argc, argv, "h", options)) != -1;) {
        into = option == 'i' ? optarg : into;
        excluded = option == 'x' ? optarg : excluded;
        is_quiet |= option == 'q';
    }
    char **operands = take_operands(argc, argv, 3, argc);
    struct flag_request request = {0};
    choose_mode(&request, operands[0], operands[1], into);
    prepare_database(&request);

    atexit(close_build_space);
    workspace_open(&build_space, excluded);
    catch_signals();
    char *generate = request.generate ? from_root(request.generate) : NULL;
    char *use = request.use ? from_root(request.use) : NULL;
    choose_build(&build_space, generate, use);
    free(generate);
    free(use);
    int status = run_in_foreground(operands + 2);
    if (status == 0 && !is_quiet)
        explain_if_idle();
    return status;
}

const struct command exec_command = {
    "exec", "generate|refine|use DB [OPTION...] -- COMMAND [ARGUMENT...]",
    "Run a build with the flags added to each call of GCC",
    "  --into DIR      where a refining round counts, if DB is a file\n"
    "  --exclude LIST  leave these source files or folders, such as tests, out of the profile\n"
    "  --quiet         say nothing if the command compiles nothing\n\n"
    "The build does not see the flags, so clean it after a change of mode.  The status is that of\n"
    "the command.\n",
    run};
