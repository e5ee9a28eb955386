/* The tool in place of GCC's driver; see interception.h.  */
#include "profdb/base/bytes.h"
#include "profdb/base/file.h"
#include "profdb/store/folder.h"
#include "profdb/tool/cli.h"
#include "profdb/tool/files.h"
#include "profdb/tool/flag-list.h"
#include "profdb/tool/optimize/interception.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <libiberty.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SOURCE_PATTERN "*.@(c|i|cc|cp|cxx|cpp|CPP|c++|C|ii|[fF]|[fF][0-9][0-9]|for|m|mm)"
#define HEADER_PATTERN "*.@(h|hh|H|hp|hxx|hpp|HPP|h++|tcc)"
/* Calls that make no code.  */
#define QUERY_PATTERN                                                                              \
    "-@(E|M|MM|fsyntax-only|###|-version|-help*|?(-)print-*|dump@(machine|*version|specs))"
/* Options whose value is the next word.  */
#define PAIR_PATTERN                                                                               \
    "-@([oxIDULlTuz]|M[FTQ]|include|imacros|i@(system|quote|dirafter|sysroot)|X@(linker|"          \
    "assembler|preprocessor)|-param)"
/* The programs by which Autoconf, autosetup, CMake and Meson try a compiler.  */
#define PROBE_PATTERN                                                                              \
    "*@(conftest*([!/])|CMakeFiles/@(CMakeTmp|CMakeScratch|[0-9]*/CompilerId)*|meson-private/*)"
/* Those of a project that has made its profile permanent.  The rest of its arguments stay.  */
#define OWN_PATTERN "@(-fplugin=*/arcprof.so|" PLUGIN_ARGUMENT "@(use|generate)=*)"

struct compilation {
    unsigned n_inputs, n_sources;
    bool is_query, is_probe, is_optimised, has_lto, is_covered, is_shared, stops_early;
    const char *output;
};

static bool matches(const char *pattern, const char *text)
{
    return fnmatch(pattern, text, FNM_EXTMATCH) == 0;
}

static struct compilation understand(char **words)
{
    struct compilation call = {.output = "a.out"};
    bool has_language = false, takes_headers = false, has_code = false;
    for (char **next = words + 1; *next; next++) {
        const char *word = *next,
                   *value = matches(PAIR_PATTERN, word) && next[1] ? *++next : word + 2;
        if (*word != '-') {
            call.n_inputs++;
            has_code |= !takes_headers && (has_language || !matches(HEADER_PATTERN, word));
            call.n_sources += has_language || matches(SOURCE_PATTERN, word);
            call.is_probe |=
                matches(PROBE_PATTERN, from_root(word)) || strcmp(word, "/dev/null") == 0;
        } else if (word[1] == 'o') {
            call.output = value;
        } else if (word[1] == 'x') {
            has_language = !matches("@(none|assembler*|*-header)", value);
            takes_headers = matches("*-header", value);
        } else if (word[1] == 'O') {
            call.is_optimised = strcmp(word, "-O0") != 0;
        } else if (matches("-f?(no-)lto?(=*)", word)) {
            call.has_lto = strcmp(word, "-fno-lto") != 0;
        }
        call.is_covered |= matches("-@(?(-)coverage|fprofile-arcs|ftest-coverage)", word);
        call.is_shared |= strcmp(word, "-shared") == 0;
        call.is_query |= matches(QUERY_PATTERN, word);
        call.stops_early |= matches("-[cSr]", word);
    }
    call.is_probe |=
        matches(PROBE_PATTERN, from_root(call.output)) || strcmp(call.output, "/dev/null") == 0;
    call.stops_early |= !has_code;
    return call;
}

static bool links_executable(const struct compilation *call)
{
    return !call->stops_early && !call->is_shared;
}

static void put_entry(struct writer *entries, enum journal_entry kind, const char *text)
{
    put_word(entries, kind, 1);
    put_bytes(entries, text, strlen(text) + 1);
}

static void write_journal(const struct compilation *call, const char *driver)
{
    struct writer entries = {0};
    for (unsigned i = 0; i < call->n_sources; i++)
        put_entry(&entries, call->is_optimised ? JOURNAL_COMPILED : JOURNAL_UNOPTIMISED, "");
    for (unsigned i = 0; call->is_covered && i < call->n_sources; i++)
        put_entry(&entries, JOURNAL_COVERED, "");
    if (call->n_sources && call->has_lto)
        put_entry(&entries, JOURNAL_LTO, "");
    if (!call->stops_early) {
        char *output = from_root(call->output);
        put_entry(&entries, JOURNAL_LINKED, output);
        free(output);
    }
    if (links_executable(call))
        put_entry(&entries, JOURNAL_LINKER, driver);
    const char *path = getenv(JOURNAL_VARIABLE);
    int fd = path ? open(path, O_WRONLY | O_APPEND | O_CLOEXEC) : -1;
    /* A build's daemon, such as Bazel's, may outlive the journal.  */
    if (fd >= 0 && write(fd, entries.data, entries.size) != (ssize_t)entries.size)
        die("%s: cannot write: %s", path, strerror(errno));
    free(entries.data);
}

void restore_profile(const char *path)
{
    const char *journal = getenv(JOURNAL_VARIABLE);
    char *spare = concat(journal ? journal : "", SPARE_SUFFIX, NULL), *absent = NULL;
    struct mapping bytes;
    if (journal && access(path, F_OK) != 0 && file_map(&bytes, spare, false, &absent)) {
        replace_file(path, bytes.data, bytes.size);
        file_unmap(&bytes);
    }
    free(absent);
    free(spare);
}

void run_as_compiler(const char *driver, char **words)
{
    unsetenv(TOOL_VARIABLE);
    int count = countargv(words);
    char **expanded = dupargv(words);
    expandargv(&count, &expanded);
    struct compilation call = understand(expanded);
    struct flag_request request = {getenv(GENERATE_VARIABLE), getenv(USE_VARIABLE), .cflags = true,
                                   .ldflags = !call.stops_early, .compiler = quoted(driver)};
    bool is_real = call.n_inputs && !call.is_query && !call.is_probe;
    bool has_flags = is_real && (request.generate || request.use);
    if (is_real)
        write_journal(&call, driver);
    if (has_flags && request.use)
        restore_profile(request.use);

    struct paths line = {0};
    paths_add(&line, words[0]);
    if (has_flags)
        add_flags(&line, &request);
    if (has_flags && getenv(OPTION_VARIABLE))
        paths_add(&line, getenv(OPTION_VARIABLE));
    if (has_flags && getenv(EXCLUDE_VARIABLE))
        paths_add(&line, concat(PLUGIN_ARGUMENT "exclude=", getenv(EXCLUDE_VARIABLE), NULL));
    if (has_flags && links_executable(&call) && getenv(LIBRARY_VARIABLE))
        paths_add(&line, getenv(LIBRARY_VARIABLE));
    for (char **word = words + 1; *word; word++)
        if (!matches(OWN_PATTERN, *word) && (has_flags || !matches(PLUGIN_ARGUMENT "*", *word)))
            paths_add(&line, *word);
    paths_add(&line, NULL);
    execv(driver, line.items);
    die("cannot run %s: %s", driver, strerror(errno));
}
