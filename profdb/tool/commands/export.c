/* arcprof export: a profile for other tools.  */
#include "profdb/profile/profile.h"
#include "profdb/store/text-form.h"
#include "profdb/tool/cli.h"
#include "profdb/tool/commands/commands.h"
#include "profdb/tool/draft.h"
#include "profdb/tool/files.h"
#include "profdb/tool/functions.h"
#include "profdb/tool/output.h"
#include "profdb/tool/view/export.h"
#include "profdb/tool/view/sources.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int run(int argc, char **argv)
{
    static const struct option options[] = {{"format", required_argument, NULL, 'F'},
                                            {"output", required_argument, NULL, 'o'},
                                            {"function", required_argument, NULL, 'f'},
                                            {"top", required_argument, NULL, 't'},
                                            SOURCE_OPTION,
                                            HELP_OPTION,
                                            {0}};
    const char *format = "", *output = NULL, *name = NULL, *root = NULL;
    uint64_t top = 0;
    for (int option; (option = next_option(argc, argv, "ho:", options)) != -1;) {
        format = option == 'F' ? optarg : format;
        output = option == 'o' ? optarg : output;
        name = option == 'f' ? optarg : name;
        root = option == 'S' ? optarg : root;
        top = option == 't' ? positive_argument("--top") : top;
    }
    const char *path = take_operands(argc, argv, 1, 1)[0];
    bool is_lcov = !strcmp(format, "lcov"), is_callgrind = !strcmp(format, "callgrind");
    bool is_dot = !strcmp(format, "dot"), is_text = !strcmp(format, "text");
    bool is_pprof = !strcmp(format, "pprof");
    if (!is_lcov && !is_callgrind && !is_pprof && !is_dot && !is_text)
        usage_error("--format must be lcov, callgrind, pprof, dot or text%s%s",
                    *format ? ", not " : "", format);
    if ((name || top) && !is_dot)
        usage_error("--function and --top are only for dot");
    if (is_pprof && !output && isatty(STDOUT_FILENO))
        usage_error("pprof's format is not text; name a file with -o");

    struct profile profile = load_profile(path);
    struct sources sources = sources_under(root, output);
    size_t n_chosen = 0;
    struct ranked *chosen = choose_functions(&profile, path, name, &n_chosen);
    struct draft draft = start_draft(output, argv + optind);
    if (is_lcov)
        export_lcov(&profile, &sources);
    else if (is_callgrind)
        export_callgrind(&profile, &sources);
    else if (is_pprof)
        export_pprof(&profile, &sources);
    else if (is_text)
        text_write(stdout, &profile);
    else if (name)
        export_flow_graphs(&profile, chosen, n_chosen);
    else
        export_call_graph(&profile, top);
    finish_draft(&draft);
    free(chosen);
    sources_free(&sources);
    profile_free(&profile);
    return EXIT_SUCCESS;
}

const struct command export_command = {
    "export", "--format lcov|callgrind|pprof|dot|text [OPTION...] DB",
    "Write a profile for other tools",
    "  lcov             line, function and branch coverage, for genhtml\n"
    "  callgrind        weights and calls, for callgrind_annotate and KCachegrind\n"
    "  pprof            weights by line and by stack of calls, for pprof\n"
    "  dot              the call graph of the hot functions, for Graphviz\n"
    "  text             all of the profile, for git diff; every command reads it back\n"
    "  -o FILE          write there, and not to standard output\n"
    "  --function NAME  with dot: this function's flow graph\n"
    "  --top N          with dot: the N heaviest functions\n"
    "  --source DIR     " SOURCE_HELP,
    run};
