#include "plugin/base/arguments.h"

#include "plugin/base/explain.h"

struct options arguments;

/* GCC records its options in debugging information and LTO objects.  With no path among them,
   the same sources and profile give the same object wherever they are built.  */
static void hide_from_record(cl_decoded_option *option)
{
    option->opt_index = OPT_SPECIAL_ignore;
}

/* From the command line itself: GCC shortens a value for each '=' in it, which a path may hold. */
void parse_arguments(const plugin_name_args *plugin, const char *const *disable_names)
{
    char *error = nullptr;
    options_init(&arguments, disable_names);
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
        for (const char *with_path : {"use", "generate", "guide", "include", "exclude"})
            if (key == with_path)
                hide_from_record(&option);
    }
    if (!options_finish(&arguments, &error))
        fail(error);
}

bool was_given(opt_code option)
{
    return std::any_of(save_decoded_options, save_decoded_options + save_decoded_options_count,
                       [&](const cl_decoded_option &given) { return given.opt_index == option; });
}

bool is_disabled(const char *name)
{
    unsigned position = 0;
    for (; strcmp(arguments.disable_names[position], name) != 0; position++)
        gcc_assert(arguments.disable_names[position + 1]);
    return arguments.disabled >> position & 1;
}
