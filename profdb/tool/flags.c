/* arcprof flags: the compiler's and the linker's flags for each kind of build.  */
#include "profdb/tool/tool.h"

#include <safe-ctype.h>
#include <sys/stat.h>
#include <unistd.h>

#define PLUGIN_ARGUMENT " -fplugin-arg-arcprof-"

struct request {
    bool generate, use; /* A refining build does both.  */
    bool cflags, ldflags, freestanding, block_table;
    const char *compiler;
    const char *into; /* Where runs count.  */
};

/* The first character of PATH that a shell or make would act on, or null.  */
static const char *find_special(const char *path)
{
    for (; *path; path++)
        if (!ISALNUM(*path) && !strchr("/._-+,:=@%~", *path) && (unsigned char)*path < 0x80)
            return path;
    return NULL;
}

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
static char *database_argument(const char *path)
{
    if (!*path)
        usage_error("the database's name is empty");
    require_plain(path, "choose another, or reach it through a symbolic link");
    if (path[0] == '/')
        return xstrdup(path);
    if (!find_special(getpwd()))
        return concat(getpwd(), "/", path, NULL);
    fprintf(stderr,
            "arcprof: a shell would split or expand this folder's path, so %s stays relative: "
            "run the compiler from here\n",
            path);
    return xstrdup(path);
}

static char *ask_compiler(const char *compiler, const char *question)
{
    /* COMPILER may be several words, as in "ccache gcc".  */
    if (!compiler[strspn(compiler, " \t")])
        usage_error("--cc names no compiler");
    char *line = concat(compiler, " ", question, NULL), **words = buildargv(line);
    struct pex_obj *child = pex_init(PEX_USE_PIPES, "arcprof", NULL);
    int cause = 0, status = 1;
    char answer[256] = "";
    if (!pex_run(child, PEX_SEARCH, words[0], words, NULL, "/dev/null", &cause)) {
        FILE *output = pex_read_output(child, 0);
        if (output && fscanf(output, "%255s", answer) == 1)
            pex_get_status(child, 1, &status);
    }
    if (status != 0)
        die("cannot run '%s': %s; name a GCC with --cc", line,
            cause ? strerror(cause) : "it gave no answer");
    pex_free(child);
    freeargv(words);
    free(line);
    return xstrdup(answer);
}

/* The tool is PREFIX/bin/arcprof, in the build folder as well as once installed.  */
static char *find_library(void)
{
    char *prefix = lrealpath("/proc/self/exe");
    for (int level = 0; level < 2; level++)
        *strrchr(prefix, '/') = '\0';
    require_plain(prefix, "install arcprof under another prefix");
    return reconcat(prefix, prefix, "/lib/arcprof", NULL);
}

static char *find_plugin_folder(const char *library, const char *compiler)
{
    char *machine = ask_compiler(compiler, "-dumpmachine");
    char *version = ask_compiler(compiler, "-dumpfullversion");
    char *folder = concat(library, "/", machine, "/", version, NULL);
    char *plugin = concat(folder, "/arcprof.so", NULL);
    if (access(plugin, R_OK) != 0)
        die("%s is missing: there is no plugin for %s (GCC %s).\n"
            "arcprof: run 'make setup install GCC=%s' in arcprof's sources, or name the compiler "
            "that you build with: --cc GCC",
            plugin, compiler, version, compiler);
    free(plugin);
    free(version);
    free(machine);
    return folder;
}

/* Reports a fault before any compile does, and gives a folder its snapshot.  */
static void prepare_database(const char *path, const struct request *request)
{
    struct stat status;
    if (request->generate && !request->freestanding && stat(request->into, &status) == 0 &&
        !S_ISDIR(status.st_mode))
        die("%s: not a folder: runs accumulate in a folder%s, which 'arcprof merge' can then add "
            "to a file",
            request->into, request->use ? " (name one with --into)" : "");
    if (!request->use)
        return;
    struct database database;
    char *error;
    if (!database_open(&database, path, RENEW_LIVE_SNAPSHOT, &error))
        die("%s", error);
    database_close(&database);
}

static void print_flags(const struct request *request, const char *path)
{
    char *database = path ? database_argument(path) : xstrdup(""), *library = find_library();
    char *into = request->into == path ? xstrdup(database) : database_argument(request->into);
    char *folder = find_plugin_folder(library, request->compiler);

    /* The link needs these too: under -flto it generates the code.  */
    printf("-fplugin=%s/arcprof.so", folder);
    if (request->generate)
        printf(PLUGIN_ARGUMENT "generate=%s", into);
    if (request->use)
        printf(PLUGIN_ARGUMENT "use=%s", database);
    if (request->freestanding)
        printf(PLUGIN_ARGUMENT "freestanding");
    if (request->block_table)
        printf(PLUGIN_ARGUMENT "block-table");
    if (request->cflags)
        printf(" -isystem%s/include", library);
    /* -u takes the runtime from its archive even when that comes before the objects.  */
    if (request->ldflags && request->generate && !request->freestanding)
        printf(" -L%s -Wl,-u,__arcprof_start -larcprof", folder);
    putchar('\n');
    /* Only now: a shell ignores the status of $(...), and with no flags the compile would
       succeed without the profile.  With them it fails too.  */
    prepare_database(path, request);
    free(folder);
    free(library);
    free(into);
    free(database);
}

static int run(int argc, char **argv)
{
    static const struct option options[] = {{"cflags", no_argument, NULL, 'c'},
                                            {"ldflags", no_argument, NULL, 'l'},
                                            {"cc", required_argument, NULL, 'C'},
                                            {"freestanding", no_argument, NULL, 'f'},
                                            {"block-table", no_argument, NULL, 'b'},
                                            {"into", required_argument, NULL, 'i'},
                                            HELP_OPTION,
                                            {0}};
    struct request request = {.compiler = "gcc"};
    for (int option; (option = next_option(argc, argv, "h", options)) != -1;) {
        request.cflags |= option == 'c';
        request.ldflags |= option == 'l';
        request.freestanding |= option == 'f';
        request.block_table |= option == 'b';
        request.into = option == 'i' ? optarg : request.into;
        request.compiler = option == 'C' ? optarg : request.compiler;
    }
    if (!request.cflags && !request.ldflags)
        request.cflags = request.ldflags = true;

    bool table_alone = optind < argc && strcmp(argv[optind], "block-table") == 0;
    char **operands = take_operands(argc, argv, 2 - table_alone, 2 - table_alone);
    request.block_table |= table_alone;
    bool refine = strcmp(operands[0], "refine") == 0;
    request.generate = refine || strcmp(operands[0], "generate") == 0;
    request.use = refine || strcmp(operands[0], "use") == 0;
    if (!request.generate && !request.use && !table_alone)
        usage_error("unknown build '%s'; the valid ones are generate, refine, use, block-table",
                    operands[0]);
    if (request.block_table && request.generate)
        usage_error("--block-table is only for use: an instrumented program is not sampled");
    if (request.into && !refine)
        usage_error("--into is only for refine");
    request.into = request.into ? request.into : operands[1];
    print_flags(&request, operands[1]);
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
    "  --cc GCC        the compiler that will be given them (default: gcc)\n"
    "  --freestanding  for a program with no libc, thread-local storage or constructors\n"
    "  --into DIR      where a refining round counts, if DB is a file; merge the two afterwards\n\n"
    "If DB is unusable, the status is 1.  The flags are still printed, so that a build which\n"
    "ignores the status fails in the compiler, instead of going on without the profile.\n",
    run};
