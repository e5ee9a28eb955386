/* What the plugin's arguments can say, and parsing them.  arguments.h has those that were given. */
#ifndef ARCPROF_PLUGIN_BASE_OPTIONS_H
#define ARCPROF_PLUGIN_BASE_OPTIONS_H

#include "profdb/graph/trace-selection.h"
#include "profdb/order/call-order.h"

/* Each enumeration starts with its default.  */
enum counting_mode {
    MODE_ARC,
    MODE_NODE,
    MODE_PROBE
};

enum stale_policy {
    STALE_WARN,
    STALE_ERROR,
    STALE_IGNORE
};

enum cold_policy {
    COLD_SPEED,
    COLD_SIZE
};

enum counter_access {
    COUNTERS_AUTO,
    COUNTERS_TLS
};

enum value_profiling {
    VALUES_WITH_A_RUNTIME,
    VALUES_ON,
    VALUES_OFF
};

struct patterns {
    size_t count;
    char **items;
};

/* Starts as options_init leaves it.  */
struct options {
    const char *generate, *use, *guide;
    const char *refine; /* What generate= names if use= is there too; GENERATE is then null.  */
    struct patterns include, exclude;
    bool freestanding, block_table;
    bool is_linux; /* The kernel, which is freestanding but has a runtime.  */
    enum counting_mode mode;
    enum value_profiling values;
    enum counter_access counters;
    enum stale_policy stale;
    enum cold_policy cold;
    enum order_algorithm order;
    const char *const *disable_names;     /* Those that disable= takes, and a null.  */
    uint64_t disabled;                    /* A bit for each.  */
    double trace_threshold, trace_cutoff; /* Percent.  */
};

void options_init(struct options *options, const char *const *disable_names);

/* VALUE is null if the argument has none, and must outlive OPTIONS.  */
bool options_parse(struct options *options, const char *key, const char *value, char **error);

/* Checks the arguments as a whole.  */
bool options_finish(struct options *options, char **error);

/* Where the program's counts will go, or null if it takes none.  */
static inline const char *options_counted_into(const struct options *options)
{
    return options->generate ? options->generate : options->refine;
}

static inline struct trace_limits options_trace_limits(const struct options *options,
                                                       uint64_t profile_weight)
{
    return trace_limits_of(options->trace_threshold, options->trace_cutoff, profile_weight);
}

static inline bool options_profile_values(const struct options *options)
{
    return options->generate && (!options->freestanding || options->is_linux) &&
           options->values != VALUES_OFF;
}

static inline bool options_use_probes(const struct options *options)
{
    return options->generate && options->mode == MODE_PROBE;
}

/* Whether include= and exclude= let the functions of FILE be instrumented.  */
bool options_select_file(const struct options *options, const char *file);

#endif
