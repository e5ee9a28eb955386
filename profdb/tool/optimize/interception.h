/* How optimize and exec give flags to a build whose files it must not edit.  A Makefile may name
   its compiler in any way, so the build runs with a small preloaded library (preload.c).  In GCC's
   driver, that hands over to the tool (compiler.c), which adds the flags and starts the driver
   again.  */
#ifndef ARCPROF_TOOL_OPTIMIZE_INTERCEPTION_H
#define ARCPROF_TOOL_OPTIMIZE_INTERCEPTION_H

#define PRELOAD_FILE "preload.so"

/* The tool's first argument then.  The driver's file follows, and its own arguments.  */
#define AS_COMPILER "--as-compiler"

/* In the environment.  The first is unset below the driver, which may start itself.  */
#define TOOL_VARIABLE "ARCPROF_OPTIMIZE_TOOL"
#define GENERATE_VARIABLE "ARCPROF_OPTIMIZE_GENERATE"
#define USE_VARIABLE "ARCPROF_OPTIMIZE_USE"
#define OPTION_VARIABLE "ARCPROF_OPTIMIZE_OPTION"
#define EXCLUDE_VARIABLE "ARCPROF_OPTIMIZE_EXCLUDE"
#define LIBRARY_VARIABLE "ARCPROF_OPTIMIZE_LIBRARY"
#define JOURNAL_VARIABLE "ARCPROF_OPTIMIZE_JOURNAL"

/* AddressSanitizer would refuse to start behind the library, which replaces none of its functions.
 */
#define ASAN_LENIENCE "verify_asan_link_order=0"

/* After the journal's path: a copy of the profile.  */
#define SPARE_SUFFIX ".profile"

/* Each call appends one of these to the journal, then a text, then a null byte.  */
enum journal_entry {
    JOURNAL_COMPILED = 'c',
    JOURNAL_UNOPTIMISED = 'u', /* Compiled, with no -O.  */
    JOURNAL_LTO = 't',         /* Compiled with -flto.  */
    JOURNAL_COVERED = 'g',     /* Compiled for gcov.  */
    JOURNAL_LINKED = 'l',      /* The text is the output's path.  */
    JOURNAL_RIVAL = 'r',       /* The text names a program that may compile in GCC's place.  */
    JOURNAL_LINKER = 'd'       /* The text is the driver, which linked an executable.  */
};

/* Puts the profile back, if the build has cleaned it away with its other untracked files.  */
void restore_profile(const char *path);

_Noreturn void run_as_compiler(const char *driver, char **words);

#endif
