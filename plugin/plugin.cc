/* The plugin's entry point.  */
#include "plugin/block-table.h"
#include "plugin/warnings.h"

#include <plugin-version.h>

int plugin_is_GPL_compatible;

struct options arguments;

void fail(const char *message)
{
    fatal_error(UNKNOWN_LOCATION, "arcprof: %s", message);
}

/* Until this has passed, nothing of GCC's may be touched: the build makes its symbols weak, so
   that another GCC can load the plugin and be told.  The configure line is not compared, because
   relocating an installed GCC rewrites it.  */
static bool suits(const plugin_gcc_version *running, const char *path)
{
    if (strcmp(running->basever, gcc_version.basever) == 0)
        return true;
    fprintf(stderr,
            "arcprof: %s was built for GCC %s, but this is GCC %s.\n"
            "arcprof: run 'make setup install GCC=<this compiler>' in arcprof's sources, and take "
            "the flags from 'arcprof flags --cc <this compiler>'.\n",
            path, gcc_version.basever, running->basever);
    return false;
}

/* GCC records its options in debugging information and LTO objects.  With no path among them,
   the same sources and profile give the same object wherever they are built.  */
static void hide_from_record(cl_decoded_option *option)
{
    option->opt_index = OPT_SPECIAL_ignore;
}

/* From the command line itself: GCC shortens a value for each '=' in it, which a path may hold. */
static void parse_arguments(const plugin_name_args *plugin)
{
    char *error = nullptr;
    options_init(&arguments);
    std::string prefix = std::string(plugin->base_name) + "-";
    for (unsigned i = 0; i < save_decoded_options_count; i++) {
        cl_decoded_option &option = save_decoded_options[i];
        if (option.opt_index == OPT_fplugin_ && strcmp(option.arg, plugin->full_name) == 0)
            hide_from_record(&option);
        if (option.opt_index != OPT_fplugin_arg_ ||
            strncmp(option.arg, prefix.c_str(), prefix.size()) != 0)
            continue;
        const char *text = option.arg + prefix.size(), *equals = strchr(text, '=');
        std::string key(text, strcspn(text, "="));
        if (!options_parse(&arguments, key.c_str(), equals ? equals + 1 : nullptr, &error))
            fail(error);
        if (key == "use" || key == "generate" || key == "guide")
            hide_from_record(&option);
    }
    if (!options_finish(&arguments, &error))
        fail(error);
}

int plugin_init(plugin_name_args *plugin, plugin_gcc_version *version)
{
    if (!suits(version, plugin->full_name))
        return 1;
    static plugin_info about = {ARCPROF_VERSION, "Profile-guided optimisation; see arcprof(1)."};
    register_callback(plugin_name, PLUGIN_INFO, nullptr, &about);

    parse_arguments(plugin);
    adjust_flags();
    register_passes();
    register_preprocessor_callbacks();
    register_thread_callbacks();
    register_link_guard();
    register_retention_callbacks();
    register_warning_callbacks();
    if (options_sample_values(&arguments))
        register_identity_callbacks();
    if (arguments.use) {
        register_refining_callbacks();
        register_threshold_callbacks();
    }
    if (arguments.block_table)
        register_table_callbacks();
    if (arguments.use && arguments.cold == COLD_SPEED)
        register_untrained_callbacks();
    return 0;
}
