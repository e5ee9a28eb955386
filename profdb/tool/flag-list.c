#include "profdb/tool/flag-list.h"

#include "profdb/base/bytes.h"
#include "profdb/store/database.h"
#include "profdb/tool/cli.h"

#include <glob.h>
#include <libiberty.h>
#include <limits.h>
#include <safe-ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const char *find_special(const char *path)
{
    for (; *path; path++)
        if (!ISALNUM(*path) && !strchr("/._-+,:=@%~", *path) && (unsigned char)*path < 0x80)
            return path;
    return NULL;
}

char *quoted(const char *text)
{
    if (*text && !find_special(text))
        return xstrdup(text);
    struct writer word = {0};
    put_word(&word, '\'', 1);
    for (; *text; text++)
        put_bytes(&word, *text == '\'' ? "'\\''" : text, *text == '\'' ? 4 : 1);
    put_bytes(&word, "'", 2);
    return (char *)word.data;
}

/* Null if it fails.  CAUSE is then an errno, or 0 if it ran.  */
static char *try_compiler(const char *compiler, const char *question, int *cause)
{
    /* COMPILER may be several words, as in "ccache gcc".  */
    if (!compiler[strspn(compiler, " \t")])
        usage_error("--cc names no compiler");
    char *line = concat(compiler, " ", question, NULL), **words = buildargv(line);
    struct pex_obj *child = pex_init(PEX_USE_PIPES, "arcprof", NULL);
    int status = 1;
    char answer[PATH_MAX] = "";
    *cause = 0;
    if (!pex_run(child, PEX_SEARCH, words[0], words, NULL, "/dev/null", cause)) {
        FILE *output = pex_read_output(child, 0);
        if (output && fgets(answer, sizeof answer, output))
            pex_get_status(child, 1, &status);
    }
    pex_free(child);
    freeargv(words);
    free(line);
    return status == 0 ? xstrndup(answer, strcspn(answer, "\n")) : NULL;
}

char *ask_compiler(const char *compiler, const char *question)
{
    int cause;
    char *answer = try_compiler(compiler, question, &cause);
    if (!answer)
        die("cannot run '%s %s': %s; name a GCC with --cc", compiler, question,
            cause ? strerror(cause) : "it gave no answer");
    return answer;
}

/* The tool is PREFIX/bin/arcprof, in the build folder as well as once installed.  */
char *find_library(void)
{
    char *prefix = lrealpath("/proc/self/exe");
    for (int level = 0; level < 2; level++)
        *strrchr(prefix, '/') = '\0';
    return reconcat(prefix, prefix, "/lib/arcprof", NULL);
}

/* Returns null and sets OBSTACLE if there is none.  */
static char *find_plugin_folder(const char *compiler, char **obstacle)
{
    int cause;
    char *library = find_library(), *machine = ask_compiler(compiler, "-dumpmachine");
    char *version = try_compiler(compiler, "-dumpfullversion", &cause);
    char *folder = concat(library, "/", machine, "/", version, NULL);
    char *plugin = concat(folder, "/arcprof.so", NULL);
    *obstacle = !version ? xasprintf("%s is not GCC", compiler)
                : access(plugin, R_OK) == 0
                    ? NULL
                    : xasprintf("there is no plugin for %s (GCC %s), as %s is missing", compiler,
                                version, plugin);
    free(plugin);
    free(version);
    free(machine);
    free(library);
    if (*obstacle)
        free(folder);
    return *obstacle ? NULL : folder;
}

char *obstacle_to_plugin(const char *compiler)
{
    char *obstacle, *folder = find_plugin_folder(compiler, &obstacle);
    if (!folder)
        return obstacle;
    int cause;
    char *word = quoted(folder);
    char *trial = concat("-fplugin=", word,
                         "/arcprof.so " PLUGIN_ARGUMENT "block-table -E -x c /dev/null", NULL);
    char *answer = try_compiler(compiler, trial, &cause);
    if (!answer)
        obstacle = xasprintf("%s cannot load the plugin in %s, which is for another build of GCC",
                             compiler, folder);
    free(answer);
    free(trial);
    free(word);
    free(folder);
    return obstacle;
}

/* Where there are runtimes for several ABIs, that of COMPILER comes first.  GNU ld passes over
   those that do not suit, so -m32 also works if only the build gives it.  */
static void add_runtime_folders(struct paths *words, const char *folder, const char *compiler)
{
    char *pattern = concat(folder, "/*/", NULL);
    glob_t others = {0};
    bool has_others = glob(pattern, 0, NULL, &others) == 0;
    char *abi = has_others ? ask_compiler(compiler, "-print-multi-directory") : xstrdup(".");
    bool is_usual = strcmp(abi, ".") == 0;
    paths_add(words, concat("-L", folder, is_usual ? NULL : "/", abi, NULL));
    for (size_t i = 0; is_usual && i < others.gl_pathc; i++)
        paths_add(words, concat("-L", others.gl_pathv[i], NULL));
    globfree(&others);
    free(abi);
    free(pattern);
}

void add_flags(struct paths *words, const struct flag_request *request)
{
    char *obstacle, *library = find_library(),
                    *folder = find_plugin_folder(request->compiler, &obstacle);
    if (!folder)
        die("%s.\narcprof: name the GCC that you build with: --cc GCC.  For one that has no "
            "plugin, run "
            "'make setup install GCC=<it>' in arcprof's sources",
            obstacle);
    /* The link needs these too: under -flto it generates the code.  */
    paths_add(words, concat("-fplugin=", folder, "/arcprof.so", NULL));
    if (request->generate)
        paths_add(words, concat(PLUGIN_ARGUMENT "generate=", request->generate, NULL));
    if (request->use)
        paths_add(words, concat(PLUGIN_ARGUMENT "use=", request->use, NULL));
    if (request->freestanding)
        paths_add(words,
                  concat(PLUGIN_ARGUMENT, request->is_linux ? "linux" : "freestanding", NULL));
    if (request->block_table)
        paths_add(words, xstrdup(PLUGIN_ARGUMENT "block-table"));
    if (request->cflags)
        paths_add(words, concat("-isystem", library, "/include", NULL));
    if (request->ldflags && request->generate && !request->freestanding) {
        add_runtime_folders(words, folder, request->compiler);
        /* This takes the runtime from its archive even when that comes before the objects.  */
        paths_add(words, xstrdup("-Wl,-u,__arcprof_start"));
        paths_add(words, xstrdup("-larcprof"));
        /* For robust mutexes, before glibc 2.34.  */
        paths_add(words, xstrdup("-lpthread"));
    }
    free(folder);
    free(library);
}

void choose_mode(struct flag_request *request, const char *mode, const char *database,
                 const char *into)
{
    if (!*database || (into && !*into))
        usage_error("the database's name is empty");
    bool refines = strcmp(mode, "refine") == 0;
    if (refines || strcmp(mode, "generate") == 0)
        request->generate = into ? into : database;
    if (refines || strcmp(mode, "use") == 0)
        request->use = database;
    if (!request->generate && !request->use)
        usage_error("unknown build '%s'; the valid ones are generate, refine, use", mode);
    if (into && !refines)
        usage_error("--into is only for refine");
}

bool is_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !S_ISDIR(status.st_mode);
}

void prepare_database(const struct flag_request *request)
{
    if (request->generate && !request->freestanding && is_file(request->generate))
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
