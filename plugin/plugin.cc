/* The plugin's entry point.  */
#include "plugin/base/arguments.h"
#include "plugin/flags.h"
#include "plugin/instrument/counters.h"
#include "plugin/instrument/identities.h"
#include "plugin/instrument/retention.h"
#include "plugin/legality/warnings.h"
#include "plugin/pass-manager.h"
#include "plugin/preprocessor.h"
#include "plugin/use/provenance.h"
#include "plugin/use/thresholds.h"
#include "plugin/use/untrained.h"

extern "C" {
#include "plugin/base/options.h"
}

#include <plugin-version.h>

int plugin_is_GPL_compatible;

/* Its options, less those with a path: moving an installed GCC rewrites them.  */
static std::string configuration_of(const plugin_gcc_version &version)
{
    std::string kept;
    for (const char *word = version.configuration_arguments; *word; word += *word == ' ') {
        std::string text(word, strcspn(word, " "));
        kept += text.find('/') == std::string::npos ? text + " " : "";
        word += text.size();
    }
    return kept + version.datestamp + version.devphase + version.revision;
}

/* Until this has passed, nothing of GCC's may be touched: the build makes its symbols weak, so
   that another GCC can load the plugin and be told.  */
static bool suits(const plugin_gcc_version *running, const char *path)
{
    bool same_version = strcmp(running->basever, gcc_version.basever) == 0;
    if (same_version && configuration_of(*running) == configuration_of(gcc_version))
        return true;
    fprintf(stderr,
            "arcprof: %s was built for GCC %s, but this is %s%s.\n"
            "arcprof: run 'make setup install GCC=<this compiler>' in arcprof's sources, and take "
            "the flags from 'arcprof flags --cc <this compiler>'.\n",
            path, gcc_version.basever, same_version ? "another build of it" : "GCC ",
            same_version ? ", configured or patched otherwise" : running->basever);
    return false;
}

int plugin_init(plugin_name_args *plugin, plugin_gcc_version *version)
{
    if (!suits(version, plugin->full_name))
        return 1;
    static plugin_info about = {ARCPROF_VERSION, "Profile-guided optimisation; see arcprof(1)."};
    register_callback(plugin_name, PLUGIN_INFO, nullptr, &about);

    parse_arguments(plugin, disable_names());
    if (leaves_unit_to_gcov())
        return 0;
    adjust_flags();
    register_passes();
    register_preprocessor_callbacks();
    register_link_guard();
    register_retention_callbacks();
    register_warning_callbacks();
    if (options_profile_values(&arguments))
        register_identity_callbacks();
    if (arguments.use) {
        register_threshold_callbacks();
        register_provenance_callbacks();
    }
    if (arguments.use && arguments.cold == COLD_SPEED)
        register_untrained_callbacks();
    return 0;
}
