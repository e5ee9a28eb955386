/* Macros for arcprof.h; and the profile and the guide as inputs of the compile, for make and for
   compiler caches.  */
#include "plugin/preprocessor.h"

#include "plugin/base/arguments.h"
#include "plugin/use/database.h"
#include "plugin/use/guided.h"

extern "C" {
#include "profdb/base/hash.h"
#include "profdb/store/database.h"
}

#include <cpplib.h>
#include <fnmatch.h>

/* These exist only in the front ends of the C family.  */
class mkdeps;
extern cpp_reader *parse_in __attribute__((weak));
extern void deps_add_dep(mkdeps *, const char *) __attribute__((weak));
extern void (*lang_post_pch_load)() __attribute__((weak));

/* And these in Fortran's.  */
extern bool gfc_cpp_makedep() __attribute__((weak));
extern void gfc_cpp_add_dep(const char *, bool is_system) __attribute__((weak));

namespace
{

std::vector<const char *> input_files()
{
    std::vector<const char *> files;
    for (size_t i = 0; arguments.use && i < used_database().inputs.count; i++)
        files.push_back(used_database().inputs.items[i]);
    if (arguments.guide)
        files.push_back(arguments.guide);
    return files;
}

/* GCC escapes every other character that means something to make.  */
const char *escape_colons(const char *file)
{
    std::string escaped;
    for (; *file; file++)
        escaped += *file == ':' ? "\\:" : std::string(1, *file);
    return xstrdup(escaped.c_str());
}

void add_dependencies()
{
    if (mkdeps *dependencies = cpp_get_deps(parse_in))
        for (const char *file : input_files())
            deps_add_dep(dependencies, escape_colons(file));
}

void add_fortran_dependencies(void *, void *)
{
    if (gfc_cpp_makedep())
        for (const char *file : input_files())
            gfc_cpp_add_dep(escape_colons(file), false);
}

void change_file(lc_reason reason, const char *name, unsigned line)
{
    cpp_get_callbacks(parse_in)->file_change(
        parse_in, linemap_check_ordinary(linemap_add(line_table, reason, 0, name, line)));
    linemap_line_start(line_table, LINEMAPS_LAST_ORDINARY_MAP(line_table)->to_line, 127);
}

/* Makes the preprocessor's output say that it entered and left a file of this name.  */
void mention_file(const char *name)
{
    change_file(LC_ENTER, xstrdup(name), 1);
    change_file(LC_LEAVE, nullptr, 0);
}

/* ccache hashes the preprocessor's output, and then skips even that while the files named in it
   stay the same.  It ignores a name in angle brackets, and does not skip if a file is missing.  */
void mention_profile(const database &profile)
{
    char digest[64];
    snprintf(digest, sizeof digest,
             profile.live ? "arcprof live profile %016" PRIx64 : "<arcprof profile %016" PRIx64 ">",
             profile.merged.digest);
    mention_file(digest);
    for (size_t i = 0; i < profile.inputs.count; i++)
        mention_file(profile.inputs.items[i]);
}

void mention_guide()
{
    char digest[64];
    snprintf(digest, sizeof digest, "<arcprof guide %016" PRIx64 ">", used_guide().digest);
    mention_file(digest);
    mention_file(arguments.guide);
}

/* Once the built-in macros and the command line are done, and the main file starts again.  */
void enter_file(void *name, void *)
{
    static bool has_left, has_mentioned;
    bool is_main = strcmp(static_cast<const char *>(name), main_input_filename) == 0;
    has_left |= !is_main;
    if (!is_main || !has_left || std::exchange(has_mentioned, true))
        return;
    if (arguments.use)
        mention_profile(used_database());
    if (arguments.guide)
        mention_guide();
    change_file(LC_RENAME, main_input_filename, 1);
}

bool writes_source_to_stdout()
{
    return fnmatch("*.@(c|cc|cp|cxx|cpp|CPP|c++|C|m|mm)", main_input_filename, FNM_EXTMATCH) == 0 &&
           !was_given(OPT_o) && !was_given(OPT_M) && !was_given(OPT_MM) && !was_given(OPT_d);
}

/* sccache hashes the output of -P, which names no files.  Builds also make scripts with -P, and
   the only thing that all of those can bear is a blank line: this has a space or a tab a bit.  */
void write_blank_digest()
{
    uint64_t digest =
        hash_word(arguments.use ? used_database().merged.digest : 0, used_guide().digest);
    for (unsigned bit = 0; bit < 64; bit++)
        putchar(digest >> bit & 1 ? '\t' : ' ');
    putchar('\n');
}

void (*next_after_pch)();

/* A precompiled header brings the options that it was made with, and LTO would record those.  */
void renew_default_options()
{
    tree loaded = std::exchange(optimization_default_node,
                                build_optimization_node(&global_options, &global_options_set));
    if (optimization_current_node == loaded)
        optimization_current_node = optimization_default_node;
    if (next_after_pch)
        next_after_pch();
}

void define_macros()
{
    /* Under -g3 the listener is the writer of debugging information, which has not started.  */
    auto listener = std::exchange(cpp_get_callbacks(parse_in)->define, nullptr);
    cpp_define(parse_in, "__ARCPROF__");
    if (arguments.generate && arguments.freestanding && !arguments.is_linux)
        cpp_define(parse_in, "__ARCPROF_FREESTANDING__");
    cpp_get_callbacks(parse_in)->define = listener;
}

void start_preprocessing(void *, void *)
{
    if (!&parse_in || !parse_in)
        return;
    const cpp_options &options = *cpp_get_options(parse_in);
    if (!options.preprocessed || options.directives_only)
        define_macros();
    add_dependencies();
    next_after_pch = std::exchange(lang_post_pch_load, renew_default_options);
    if (!flag_preprocess_only || input_files().empty())
        return;
    if (!was_given(OPT_P))
        register_callback(plugin_name, PLUGIN_INCLUDE_FILE, enter_file, nullptr);
    else if (writes_source_to_stdout())
        write_blank_digest();
}

} // namespace

void register_preprocessor_callbacks()
{
    register_callback(plugin_name, PLUGIN_PRAGMAS, start_preprocessing, nullptr);
    if (gfc_cpp_makedep)
        register_callback(plugin_name, PLUGIN_FINISH_UNIT, add_fortran_dependencies, nullptr);
}
