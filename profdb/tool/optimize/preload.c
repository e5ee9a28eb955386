/* Loaded into every process of a build; see interception.h.  */
#include "profdb/tool/optimize/interception.h"

#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* By the file, since "cc" may be a link to Clang or to ccache.  */
#define DRIVER_PATTERN "*[/-]@(gcc|g++|cc|c++|gfortran)?(-[0-9]*([0-9.]))?(-posix)"

/* glibc gives a constructor the arguments of main.  */
__attribute__((constructor)) static void hand_over(int argc, char **argv)
{
    char *tool = getenv(TOOL_VARIABLE), self[PATH_MAX] = "";
    if (!tool || readlink("/proc/self/exe", self, sizeof self - 1) <= 0 ||
        fnmatch(DRIVER_PATTERN, self, FNM_EXTMATCH) != 0)
        return;
    char **words = calloc((size_t)argc + 4, sizeof *words);
    if (words) {
        memcpy(words, (char *[]){tool, AS_COMPILER, self}, 3 * sizeof *words);
        memcpy(words + 3, argv, (size_t)argc * sizeof *words);
        execv(tool, words);
    }
    perror(tool);
    _exit(EXIT_FAILURE);
}
