/* arcprof flags: the compiler's and the linker's flags for each kind of build.  */
#include "profdb/store/database.h"
#include "profdb/store/folder.h"
#include "profdb/tool/cli.h"
#include "profdb/tool/commands/commands.h"
#include "profdb/tool/flag-list.h"

#include <libiberty.h>
#include <safe-ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static void require_plain(const char *path, const char *remedy)
{
    const char *special = find_special(path);
    if (special && ISSPACE(*special))
        die("%s: the path holds a space, at which a shell would split the flags; %s", path, remedy);
    if (special)
        die("%s: the path holds '%c', which a shell or make would act on; %s", path, *special,
            remedy);
}

/* Absolute, since builds change their folder.  */
static char *database_argument(const char *path, bool as_lines)
{
    if (!path)
        return NULL;
    if (!*path)
        usage_error("the database's name is empty");
    if (!as_lines)
        require_plain(path, "choose another, or reach it through a symbolic link");
    if (path[0] == '/')
        return xstrdup(path);
    if (as_lines || !find_special(getpwd()))
        return concat(getpwd(), "/", path, NULL);
    fprintf(stderr,
            "arcprof: a shell would split or expand this folder's path, so %s stays relative: "
            "run the compiler from here\n",
            path);
    return xstrdup(path);
}

/* Reports a fault before any compile does, and gives a folder its snapshot.  */
static void prepare_database(const struct flag_request *request)
{
    struct stat status;
    if (request->generate && !request->freestanding && stat(request->generate, &status) == 0 &&
        !S_ISDIR(status.st_mode))
        die("%s: not a folder: runs accumulate in a folder%s, which 'arcprof merge' can then add "
            "to a file",
            request->generate, request->use ? " (name one with --into)" : "");
    if (!request->use)
        return;
    struct database database;
    char *error;
    if (!database_open(&database, request->use, RENEW_LIVE_SNAPSHOT, &error))
        die("%s", error);
    database_close(&database);
}

static void print_flags(struct flag_request request, bool as_lines)
{
    char *library = find_library(), *use = database_argument(request.use, as_lines);
    char *generate =
        request.generate == request.use ? use : database_argument(request.generate, as_lines);
    if (!as_lines)
        require_plain(library, "install arcprof under another prefix");
    request.use = use;
    request.generate = generate;
    struct paths words = {0};
    add_flags(&words, &request);
    for (size_t i = 0; i < words.count; i++)
        printf("%s%c", words.items[i], as_lines || i + 1 == words.count ? '\n' : ' ');
    paths_free(&words);
    free(library);
    free(generate == use ? NULL : generate);
    free(use);
}

static int run(int argc, char **argv)
{
    static const struct option options[] = {{"cflags", no_argument, NULL, 'c'},
                                            {"ldflags", no_argument, NULL, 'l'},
                                            {"cc", required_argument, NULL, 'C'},
                                            {"freestanding", no_argument, NULL, 'f'},
                                            {"block-table", no_argument, NULL, 'b'},
                                            {"into", required_argument, NULL, 'i'},
                                            {"lines", no_argument, NULL, 'L'},
                                            HELP_OPTION,
                                            {0}};
    struct flag_request request = {.compiler = "gcc"};
    const char *into = NULL;
    bool as_lines = false;
    for (int option; (option = next_option(argc, argv, "h", options)) != -1;) {
        request.cflags |= option == 'c';
        request.ldflags |= option == 'l';
        request.freestanding |= option == 'f';
        request.block_table |= option == 'b';
        as_lines |= option == 'L';
        into = option == 'i' ? optarg : into;
        request.compiler = option == 'C' ? optarg : request.compiler;
    }
    if (!request.cflags && !request.ldflags)
        request.cflags = request.ldflags = true;

    bool table_alone = optind < argc && strcmp(argv[optind], "block-table") == 0;
    char **operands = take_operands(argc, argv, 2 - table_alone, 2 - table_alone);
    request.block_table |= table_alone;
    bool refine = strcmp(operands[0], "refine") == 0;
    if (refine || strcmp(operands[0], "generate") == 0)
        request.generate = into ? into : operands[1];
    if (refine || strcmp(operands[0], "use") == 0)
        request.use = operands[1];
    if (!request.generate && !request.use && !table_alone)
        usage_error("unknown build '%s'; the valid ones are generate, refine, use, block-table",
                    operands[0]);
    if (request.block_table && request.generate)
        usage_error("--block-table is only for use: an instrumented program is not sampled");
    if (into && !refine)
        usage_error("--into is only for refine");
    print_flags(request, as_lines);
    /* Only now: a shell ignores the status of $(...), and with no flags the compile would
       succeed without the profile.  With them it fails too.  */
    prepare_database(&request);
    return EXIT_SUCCESS;
}

const struct command flags_command = {
    "flags", "generate|refine|use DB [OPTION...]\n       arcprof flags block-table [OPTION...]",
    "Print the flags of a training build or an optimised one",
    "  generate        instrument the program, so that its runs add to the folder DB\n"
    "  refine          optimise it by DB and instrument the result, for a second round of runs\n"
    "  use             optimise the program by DB\n"
    "  block-table     build an ordinary program that 'arcprof sample' can profile\n"
    "  --block-table   with use: an optimised program that can be sampled in turn\n"
    "  --cflags        only the flags for compiling\n"
    "  --ldflags       only the flags for linking\n"
    "  --lines         one flag on each line, so that paths may hold spaces\n"
    "  --cc GCC        the compiler that will be given them (default: gcc)\n"
    "  --freestanding  for a program with no libc, thread-local storage or constructors\n"
    "  --into DIR      where a refining round counts, if DB is a file; merge the two afterwards\n\n"
    "If DB is unusable, the status is 1.  The flags are still printed, so that a build which\n"
    "ignores the status fails in the compiler, instead of going on without the profile.\n",
    run};
