/* The plugin's arguments.  */
#ifndef ARCPROF_OPTIONS_H
#define ARCPROF_OPTIONS_H

#include "passes/trace.h"
#include "profdb/graph/call-order.h"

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
    VALUES_UNLESS_FREESTANDING,
    VALUES_ON,
    VALUES_OFF
};

/* In the order of the names that disable= takes.  */
enum feature {
    FEATURE_MATCH = 1 << 0,
    FEATURE_SUPERBLOCK = 1 << 1,
    FEATURE_LAYOUT = 1 << 2,
    FEATURE_SPLIT = 1 << 3,
    FEATURE_SPECIALIZE = 1 << 4,
    FEATURE_PROMOTE = 1 << 5,
    FEATURE_SWITCH = 1 << 6,
    FEATURE_INLINE = 1 << 7,
    FEATURE_ORDER = 1 << 8,
    FEATURE_DISPATCH = 1 << 9,
    FEATURE_REGISTERS = 1 << 10,
    FEATURE_SELECT = 1 << 11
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
    enum counting_mode mode;
    enum value_profiling values;
    enum counter_access counters;
    enum stale_policy stale;
    enum cold_policy cold;
    enum order_algorithm order;
    unsigned disabled;                    /* enum feature.  */
    double trace_threshold, trace_cutoff; /* Percent.  */
};

void options_init(struct options *options);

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

static inline bool options_sample_values(const struct options *options)
{
    return options->generate && !options->freestanding && options->values != VALUES_OFF;
}

static inline bool options_use_probes(const struct options *options)
{
    return options->generate && options->mode == MODE_PROBE;
}

/* Whether include= and exclude= let the functions of FILE be instrumented.  */
bool options_select_file(const struct options *options, const char *file);

#endif
