#include "profdb/tool/optimize/permanent.h"

#include "profdb/tool/flag-list.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool is_here(const char *file)
{
    return access(file, F_OK) == 0;
}

/* The library is PREFIX/lib/arcprof.  */
static char *find_prefix(void)
{
    char *prefix = find_library();
    prefix[strlen(prefix) - strlen("/lib/arcprof")] = '\0';
    return prefix;
}

static void print_for_build_system(const char *profile, const char *build)
{
    char *prefix = find_prefix();
    bool is_searched = strcmp(prefix, "/usr") == 0 || strcmp(prefix, "/usr/local") == 0;
    if (strstr(build, "meson") ||
        (strstr(build, "ninja") && !strstr(build, "cmake") && is_here("meson.build")))
        printf("In meson.build, before the targets:\n\n"
               "  arcprof = run_command('arcprof', 'flags', 'use', files('%s'), '--lines', check: "
               "true)\n"
               "  arcprof = arcprof.stdout().strip().split('\\n')\n"
               "  add_project_arguments(arcprof, language: ['c', 'cpp'])\n"
               "  add_project_link_arguments(arcprof, language: ['c', 'cpp'])\n\n",
               profile);
    else if (strstr(build, "cmake") || is_here("CMakeCache.txt"))
        printf("In CMakeLists.txt, for each target:\n\n  find_package(arcprof REQUIRED)\n"
               "  arcprof_optimize(TARGET PROFILE \"%s\")\n\n",
               profile);
    else if (is_here("config.status") && is_here("Makefile.am"))
        printf("In configure.ac and Makefile.am, and then configure with --enable-arcprof:\n\n"
               "  ARCPROF_PROFILE([%s])\n"
               "  AM_CFLAGS = $(ARCPROF_CFLAGS)\n"
               "  AM_CXXFLAGS = $(ARCPROF_CFLAGS)\n"
               "  AM_LDFLAGS = $(ARCPROF_LDFLAGS)\n\n",
               profile);
    else if (strstr(build, "make") && !is_here("config.status"))
        printf("At the end of the Makefile that compiles, if its rules use CFLAGS and LDFLAGS:\n\n"
               "  ARCPROF_DB = %s\n  include %s%sarcprof.mk\n\n",
               profile, is_searched ? "" : prefix, is_searched ? "" : "/include/");
    free(prefix);
}

void print_permanent_lines(const char *profile, const char *build)
{
    char *word = quoted(profile);
    printf(
        "\nThe tree holds the optimised build.  To make that permanent, commit %s, and use it.\n",
        profile);
    print_for_build_system(profile, build);
    printf("In any build, among the flags of each compile and link (for make, start with "
           "\"$(shell\"):\n\n"
           "  $(arcprof flags use %s)\n\n'arcprof check %s PROGRAM' says whether it took effect.\n",
           word, word);
    free(word);
}
