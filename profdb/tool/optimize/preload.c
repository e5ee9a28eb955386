/* Loaded into every process of a build; see interception.h.  */
#include "profdb/tool/optimize/interception.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* By the file, since "cc" may be a link to Clang or to ccache.  */
#define DRIVER_PATTERN "*[/-]@(gcc|g++|cc|c++|gfortran)?(-[0-9]*([0-9.]))?(-posix)"

/* Those that count only when asked to compile, and those that always do.  */
#define RIVAL_COMPILER_PATTERN                                                                     \
    "@(clang?(-[0-9]*)|icx|icpx|icc|tcc|zig|?(s)ccache|buildcache|distcc|icecc)"
#define RIVAL_BUILDER_PATTERN "@(bazel*|buck*|docker|podman|ssh)"

/* For a command that sets ASAN_OPTIONS anew.  */
__attribute__((visibility("default"))) const char *
asan_defaults(void) __asm__("__asan_default_options");

const char *asan_defaults(void)
{
    return ASAN_LENIENCE;
}

static void note_rival(const char *name, char **argv)
{
    bool compiles = false;
    for (; *argv; argv++)
        compiles |= fnmatch("*.@(c|cc|cpp|cxx|C)", *argv, FNM_EXTMATCH) == 0;
    const char *journal = getenv(JOURNAL_VARIABLE);
    if (!journal ||
        fnmatch(compiles ? RIVAL_COMPILER_PATTERN : RIVAL_BUILDER_PATTERN, name, FNM_EXTMATCH) != 0)
        return;
    int fd = open(journal, O_WRONLY | O_APPEND | O_CLOEXEC);
    dprintf(fd, "%c%s%c", JOURNAL_RIVAL, name, '\0');
    close(fd);
}

/* glibc gives a constructor the arguments of main.  */
__attribute__((constructor)) static void hand_over(int argc, char **argv)
{
    char *tool = getenv(TOOL_VARIABLE), self[PATH_MAX] = "";
    if (!tool || readlink("/proc/self/exe", self, sizeof self - 1) <= 0)
        return;
    if (fnmatch(DRIVER_PATTERN, self, FNM_EXTMATCH) != 0) {
        note_rival(basename(self), argv);
        return;
    }
    char **words = calloc((size_t)argc + 4, sizeof *words);
    if (words) {
        memcpy(words, (char *[]){tool, AS_COMPILER, self}, 3 * sizeof *words);
        memcpy(words + 3, argv, (size_t)argc * sizeof *words);
        execv(tool, words);
    }
    perror(tool);
    _exit(EXIT_FAILURE);
}
