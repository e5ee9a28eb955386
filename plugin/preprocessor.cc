/* Macros for arcprof.h; and the profile and the guide as inputs of the compile, for make and for
   ccache.  */
#include "plugin/preprocessor.h"

#include "plugin/base/arguments.h"
#include "plugin/use/database.h"
#include "plugin/use/guided.h"

extern "C" {
#include "profdb/store/database.h"
}

#include <cpplib.h>

/* These exist only in the front ends of the C family.  */
class mkdeps;
extern cpp_reader *parse_in __attribute__((weak));
extern void deps_add_dep(mkdeps *, const char *) __attribute__((weak));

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

void add_dependencies()
{
    if (mkdeps *dependencies = cpp_get_deps(parse_in))
        for (const char *file : input_files())
            deps_add_dep(dependencies, file);
}

void add_fortran_dependencies(void *, void *)
{
    if (gfc_cpp_makedep())
        for (const char *file : input_files())
            gfc_cpp_add_dep(file, false);
}

/* Makes the preprocessor's output say that it entered and left a file of this name.  */
void mention_file(const char *name)
{
    auto file_change = cpp_get_callbacks(parse_in)->file_change;
    file_change(parse_in,
                linemap_check_ordinary(linemap_add(line_table, LC_ENTER, 0, xstrdup(name), 1)));
    file_change(parse_in, linemap_check_ordinary(linemap_add(line_table, LC_LEAVE, 0, nullptr, 0)));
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

/* This first runs for the file of built-in macros, when the output has begun.  */
void enter_file(void *, void *)
{
    static bool mentioned;
    if (std::exchange(mentioned, true))
        return;
    if (arguments.use)
        mention_profile(used_database());
    if (arguments.guide)
        mention_guide();
}

void define_macros()
{
    /* Under -g3 the listener is the writer of debugging information, which has not started.  */
    auto listener = std::exchange(cpp_get_callbacks(parse_in)->define, nullptr);
    cpp_define(parse_in, "__ARCPROF__");
    if (arguments.generate && arguments.freestanding)
        cpp_define(parse_in, "__ARCPROF_FREESTANDING__");
    cpp_get_callbacks(parse_in)->define = listener;
}

void start_preprocessing(void *, void *)
{
    if (!&parse_in || !parse_in)
        return;
    define_macros();
    add_dependencies();
    if (flag_preprocess_only)
        register_callback(plugin_name, PLUGIN_INCLUDE_FILE, enter_file, nullptr);
}

} // namespace

void register_preprocessor_callbacks()
{
    register_callback(plugin_name, PLUGIN_PRAGMAS, start_preprocessing, nullptr);
    if (gfc_cpp_makedep)
        register_callback(plugin_name, PLUGIN_FINISH_UNIT, add_fortran_dependencies, nullptr);
}
