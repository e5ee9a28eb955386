#include "profdb/tool/optimize/permanent.h"

#include "profdb/tool/flag-list.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define ABSENT "arcprof is not installed"
#define GOING_WITHOUT ABSENT ", so the profile is not used"

/* Those of doc/build-systems.md, for use= alone.  Each still builds where arcprof cannot take part.
 */
#define MAKE_LINES                                                                                 \
    "  ARCPROF_DB = %s\n"                                                                          \
    "  -include %s%sarcprof.mk\n"                                                                  \
    "  ifndef ARCPROF_STAMP\n"                                                                     \
    "  $(if $(filter 1,$(ARCPROF_REQUIRED)),$(error " ABSENT "),$(warning " GOING_WITHOUT "))\n"   \
    "  endif\n"
#define CMAKE_LINES                                                                                \
    "  find_package(arcprof QUIET)\n"                                                              \
    "  if(arcprof_FOUND)\n"                                                                        \
    "    arcprof_optimize(TARGET PROFILE \"%s\")\n"                                                \
    "  elseif(ARCPROF_REQUIRED)\n"                                                                 \
    "    message(FATAL_ERROR \"" ABSENT "\")\n"                                                    \
    "  else()\n"                                                                                   \
    "    message(STATUS \"" GOING_WITHOUT "\")\n"                                                  \
    "  endif()\n"
#define MESON_LINES                                                                                \
    "  arcprof = find_program('arcprof', required: get_option('arcprof_required'))\n"              \
    "  if arcprof.found()\n"                                                                       \
    "    arcprof_cc = meson.get_compiler('c').cmd_array()  # or 'cpp'\n"                           \
    "    arcprof_run = run_command(arcprof, 'flags', 'use', files('%s'), '--lines',\n"             \
    "                              get_option('arcprof_required') ? [] : '--optional',\n"          \
    "                              '--cc', ' '.join(arcprof_cc), check: true)\n"                   \
    "    if arcprof_run.stdout() == ''\n"                                                          \
    "      warning(arcprof_run.stderr().strip())\n"                                                \
    "    else\n"                                                                                   \
    "      add_project_arguments(arcprof_run.stdout().strip().split('\\n'), language: ['c', "      \
    "'cpp'])\n"                                                                                    \
    "      add_project_link_arguments(arcprof_run.stdout().strip().split('\\n'), language: ['c', " \
    "'cpp'])\n"                                                                                    \
    "    endif\n"                                                                                  \
    "  else\n"                                                                                     \
    "    warning('" GOING_WITHOUT "')\n"                                                           \
    "  endif\n"
#define AUTOCONF_LINES                                                                             \
    "  m4_ifdef([ARCPROF_PROFILE], [ARCPROF_PROFILE([%s])],\n"                                     \
    "    [AS_IF([test \"$ARCPROF_REQUIRED\" = 1], [AC_MSG_ERROR([" ABSENT "])],\n"                 \
    "      [AC_MSG_NOTICE([" GOING_WITHOUT "])])])\n"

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
        printf("In meson_options.txt:\n\n  option('arcprof_required', type: 'boolean', value: "
               "false)\n\n"
               "In meson.build, before the targets:\n\n" MESON_LINES "\n",
               profile);
    else if (strstr(build, "cmake") || is_here("CMakeCache.txt"))
        printf("In CMakeLists.txt, with a call for each target:\n\n" CMAKE_LINES "\n", profile);
    else if (is_here("config.status"))
        printf("In configure.ac, after AC_PROG_CC; and then configure with "
               "--enable-arcprof:\n\n" AUTOCONF_LINES "\n",
               profile);
    else if (strstr(build, "make"))
        printf("At the end of the Makefile that compiles, if its rules use CFLAGS and "
               "LDFLAGS:\n\n" MAKE_LINES "\n",
               profile, is_searched ? "" : prefix, is_searched ? "" : "/include/");
    free(prefix);
}

void print_permanent_lines(const char *profile, const char *build, const char *excluded)
{
    char *word = quoted(profile), *list = quoted(excluded ? excluded : "");
    printf(
        "\nThe tree holds the optimised build.  To make that permanent, commit %s, and use it.\n",
        profile);
    print_for_build_system(profile, build);
    printf(
        "Or, with no change to the project:\n\n"
        "  arcprof exec use %s%s%s -- BUILD-COMMAND\n\n'arcprof check %s PROGRAM' says whether it "
        "took effect.\n",
        word, excluded ? " --exclude " : "", excluded ? list : "", word);
    free(list);
    free(word);
}
