#include "profdb/tool/flag-list.h"

#include "profdb/base/bytes.h"
#include "profdb/tool/cli.h"

#include <glob.h>
#include <libiberty.h>
#include <limits.h>
#include <safe-ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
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

char *ask_compiler(const char *compiler, const char *question)
{
    /* COMPILER may be several words, as in "ccache gcc".  */
    if (!compiler[strspn(compiler, " \t")])
        usage_error("--cc names no compiler");
    char *line = concat(compiler, " ", question, NULL), **words = buildargv(line);
    struct pex_obj *child = pex_init(PEX_USE_PIPES, "arcprof", NULL);
    int cause = 0, status = 1;
    char answer[PATH_MAX] = "";
    if (!pex_run(child, PEX_SEARCH, words[0], words, NULL, "/dev/null", &cause)) {
        FILE *output = pex_read_output(child, 0);
        if (output && fgets(answer, sizeof answer, output))
            pex_get_status(child, 1, &status);
    }
    if (status != 0)
        die("cannot run '%s': %s; name a GCC with --cc", line,
            cause ? strerror(cause) : "it gave no answer");
    pex_free(child);
    freeargv(words);
    free(line);
    return xstrndup(answer, strcspn(answer, "\n"));
}

/* The tool is PREFIX/bin/arcprof, in the build folder as well as once installed.  */
char *find_library(void)
{
    char *prefix = lrealpath("/proc/self/exe");
    for (int level = 0; level < 2; level++)
        *strrchr(prefix, '/') = '\0';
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
    char *library = find_library(), *folder = find_plugin_folder(library, request->compiler);
    /* The link needs these too: under -flto it generates the code.  */
    paths_add(words, concat("-fplugin=", folder, "/arcprof.so", NULL));
    if (request->generate)
        paths_add(words, concat(PLUGIN_ARGUMENT "generate=", request->generate, NULL));
    if (request->use)
        paths_add(words, concat(PLUGIN_ARGUMENT "use=", request->use, NULL));
    if (request->freestanding)
        paths_add(words, xstrdup(PLUGIN_ARGUMENT "freestanding"));
    if (request->block_table)
        paths_add(words, xstrdup(PLUGIN_ARGUMENT "block-table"));
    if (request->cflags)
        paths_add(words, concat("-isystem", library, "/include", NULL));
    if (request->ldflags && request->generate && !request->freestanding) {
        add_runtime_folders(words, folder, request->compiler);
        /* This takes the runtime from its archive even when that comes before the objects.  */
        paths_add(words, xstrdup("-Wl,-u,__arcprof_start"));
        paths_add(words, xstrdup("-larcprof"));
    }
    free(folder);
    free(library);
}
