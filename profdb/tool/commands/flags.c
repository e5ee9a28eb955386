/* arcprof flags: the compiler's and the linker's flags for each kind of build.  */
#include "profdb/store/folder.h"
#include "profdb/tool/cli.h"
#include "profdb/tool/commands/commands.h"
#include "profdb/tool/flag-list.h"

#include <errno.h>
#include <libiberty.h>
#include <safe-ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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

/* For --optional.  */
static bool goes_without(const struct flag_request *request)
{
    char *obstacle = obstacle_to_plugin(request->compiler);
    if (!obstacle && request->use && access(request->use, F_OK) != 0 && errno == ENOENT)
        obstacle = xasprintf("there is no profile %s yet; train a build made in the generate mode",
                             request->use);
    if (obstacle)
        complain("the profile is not used: %s", obstacle);
    bool is_without = obstacle;
    free(obstacle);
    return is_without;
}

/* For --or-into.  */
static void spare_file(struct flag_request *request, const char *folder)
{
    if (request->cflags)
        complain("runs will count in %s; afterwards: arcprof merge -o %s %s%s%s", folder,
                 request->generate, request->use ? request->use : "", request->use ? " " : "",
                 folder);
    request->generate = folder;
}

static void print_flags(struct flag_request request, bool as_lines, bool for_libtool)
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
    for (size_t i = 0; i < words.count; i++) {
        /* It would drop them from the link of a library.  */
        if (for_libtool && strncmp(words.items[i], "-f", 2) == 0)
            printf("-Xcompiler%c", as_lines ? '\n' : ' ');
        printf("%s%c", words.items[i], as_lines || i + 1 == words.count ? '\n' : ' ');
    }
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
                                            {"linux", no_argument, NULL, 'k'},
                                            {"block-table", no_argument, NULL, 'b'},
                                            {"into", required_argument, NULL, 'i'},
                                            {"or-into", required_argument, NULL, 'I'},
                                            {"lines", no_argument, NULL, 'L'},
                                            {"libtool", no_argument, NULL, 't'},
                                            {"optional", no_argument, NULL, 'o'},
                                            HELP_OPTION,
                                            {0}};
    struct flag_request request = {.compiler = "gcc"};
    const char *into = NULL, *or_into = NULL;
    bool as_lines = false, for_libtool = false, is_optional = false;
    for (int option; (option = next_option(argc, argv, "h", options)) != -1;) {
        request.cflags |= option == 'c';
        request.ldflags |= option == 'l' || option == 't';
        for_libtool |= option == 't';
        is_optional |= option == 'o';
        or_into = option == 'I' ? optarg : or_into;
        request.freestanding |= option == 'f' || option == 'k';
        request.is_linux |= option == 'k';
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
    if (!table_alone)
        choose_mode(&request, operands[0], operands[1], into);
    if (request.block_table && request.generate)
        usage_error("--block-table is only for use: an instrumented program is not sampled");
    if (is_optional && !request.generate && goes_without(&request))
        return EXIT_SUCCESS;
    if (or_into && request.generate && is_file(request.generate))
        spare_file(&request, or_into);
    print_flags(request, as_lines, for_libtool);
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
    "  --libtool       the same, as libtool needs them\n"
    "  --optional      with use: if DB is missing, or the compiler has no plugin, say so and\n"
    "                  print no flags\n"
    "  --lines         one flag on each line, so that paths may hold spaces\n"
    "  --cc GCC        the compiler that will be given them (default: gcc)\n"
    "  --freestanding  for a program with no libc, thread-local storage or constructors\n"
    "  --linux         for the Linux kernel, with arcprof's patch\n"
    "  --into DIR      where a refining round counts, if DB is a file; merge the two afterwards\n"
    "  --or-into DIR   count there if DB is a file, in either kind of round\n\n"
    "If DB is unusable, the status is 1.  The flags are still printed, so that a build which\n"
    "ignores the status fails in the compiler, instead of going on without the profile.\n",
    run};
