#include "plugin/base/options.h"

#include "profdb/base/error.h"
#include "profdb/base/percentage.h"

#include <fnmatch.h>
#include <stdlib.h>

enum key {
    KEY_GENERATE,
    KEY_USE,
    KEY_MODE,
    KEY_VALUES,
    KEY_INCLUDE,
    KEY_EXCLUDE,
    KEY_COUNTERS,
    KEY_FREESTANDING,
    KEY_STALE,
    KEY_COLD,
    KEY_DISABLE,
    KEY_GUIDE,
    KEY_TRACE_THRESHOLD,
    KEY_TRACE_CUTOFF,
    KEY_ORDER,
    KEY_BLOCK_TABLE,
    KEY_LINUX
};

static const char *const keys[] = {
    "generate",        "use",          "mode",  "values",      "include", "exclude",
    "counters",        "freestanding", "stale", "cold",        "disable", "guide",
    "trace-threshold", "trace-cutoff", "order", "block-table", "linux",   NULL};

/* The values that a key takes, in the order of their enumeration.  */
static const char *const *const choices[ARRAY_SIZE(keys)] = {
    [KEY_MODE] = (const char *const[]){"arc", "node", "probe", NULL},
    [KEY_VALUES] = (const char *const[]){"on", "off", NULL},
    [KEY_COUNTERS] = (const char *const[]){"auto", "tls", NULL},
    [KEY_STALE] = (const char *const[]){"warn", "error", "ignore", NULL},
    [KEY_COLD] = (const char *const[]){"speed", "size", NULL},
    [KEY_ORDER] = order_algorithm_names,
};

/* The position of WORD in VALID.  KEY is null if WORD is itself a key.  */
static bool choose(const char *const *valid, const char *key, const char *word, unsigned *position,
                   char **error)
{
    for (*position = 0; valid[*position]; ++*position)
        if (strcmp(valid[*position], word) == 0)
            return true;
    *error = key ? xasprintf("unknown value '%s' for %s=; the valid ones are", word, key)
                 : xasprintf("unknown argument '%s'; the valid ones are", word);
    for (unsigned i = 0; valid[i]; i++)
        *error = reconcat(*error, *error, i ? ", " : " ", valid[i], NULL);
    return false;
}

/* Takes one item of a list whose items are separated by commas.  */
static bool take_item(struct options *options, enum key key, char *item, char **error)
{
    if (key == KEY_DISABLE) {
        unsigned position;
        bool known = choose(options->disable_names, keys[key], item, &position, error);
        if (known)
            options->disabled |= strcmp(item, "all") == 0 ? UINT64_MAX : UINT64_C(1) << position;
        free(item);
        return known;
    }
    struct patterns *list = key == KEY_INCLUDE ? &options->include : &options->exclude;
    list->items = XRESIZEVEC(char *, list->items, list->count + 1);
    list->items[list->count++] = item;
    return true;
}

static bool take_list(struct options *options, enum key key, const char *list, char **error)
{
    for (size_t length; *list; list += length + (list[length] == ',')) {
        length = strcspn(list, ",");
        if (length && !take_item(options, key, xstrndup(list, length), error))
            return false;
    }
    return true;
}

static bool take_database(const char **slot, const char *key, const char *path, char **error)
{
    if (*slot && strcmp(*slot, path) != 0)
        return FAIL(error,
                    "%s= names both %s and %s; a build has one database, and "
                    "'arcprof merge' makes one of several",
                    key, *slot, path);
    *slot = path;
    return true;
}

void options_init(struct options *options, const char *const *disable_names)
{
    *options = (struct options){.disable_names = disable_names,
                                .order = DEFAULT_ORDER_ALGORITHM,
                                .trace_threshold = TRACE_THRESHOLD,
                                .trace_cutoff = TRACE_CUTOFF};
}

bool options_parse(struct options *options, const char *key, const char *value, char **error)
{
    unsigned which, choice = 0;
    if (!choose(keys, NULL, key, &which, error))
        return false;
    if (which == KEY_FREESTANDING || which == KEY_BLOCK_TABLE || which == KEY_LINUX) {
        *(which == KEY_BLOCK_TABLE ? &options->block_table : &options->freestanding) = true;
        options->is_linux |= which == KEY_LINUX;
        return !value || FAIL(error, "%s takes no value", key);
    }
    value = value ? value : "";
    if (which == KEY_TRACE_THRESHOLD || which == KEY_TRACE_CUTOFF)
        return parse_percentage(value, which == KEY_TRACE_CUTOFF ? &options->trace_cutoff
                                                                 : &options->trace_threshold) ||
               FAIL(error, "%s= takes a percentage from 0 to 100, not '%s'", key, value);
    const char *const *valid =
        which == KEY_DISABLE && !*value ? options->disable_names : choices[which];
    if (valid && !choose(valid, key, value, &choice, error))
        return false;
    if (!*value)
        return FAIL(error, "%s= needs a %s", key,
                    which <= KEY_USE     ? "database"
                    : which == KEY_GUIDE ? "file"
                                         : "pattern");

    switch ((enum key)which) {
    case KEY_GENERATE:
        return take_database(&options->generate, key, value, error);
    case KEY_USE:
        return take_database(&options->use, key, value, error);
    case KEY_INCLUDE:
    case KEY_EXCLUDE:
    case KEY_DISABLE:
        return take_list(options, (enum key)which, value, error);
    case KEY_GUIDE:
        if (options->guide && strcmp(options->guide, value) != 0)
            return FAIL(error, "guide= names both %s and %s; a build has one guide", options->guide,
                        value);
        options->guide = value;
        break;
    case KEY_MODE:
        options->mode = (enum counting_mode)choice;
        break;
    case KEY_VALUES:
        options->values = choice == 0 ? VALUES_ON : VALUES_OFF;
        break;
    case KEY_COUNTERS:
        options->counters = (enum counter_access)choice;
        break;
    case KEY_STALE:
        options->stale = (enum stale_policy)choice;
        break;
    case KEY_COLD:
        options->cold = (enum cold_policy)choice;
        break;
    case KEY_ORDER:
        options->order = (enum order_algorithm)choice;
        break;
    default:
        break;
    }
    return true;
}

bool options_finish(struct options *options, char **error)
{
    if (options->generate && options->use) {
        options->refine = options->generate;
        options->generate = NULL;
    }
    if (options->refine && options->freestanding)
        return FAIL(error, "a freestanding program cannot be refined: use= deletes the call that "
                           "would write its counts");
    if (options->generate && options->freestanding && !options->is_linux &&
        options->values == VALUES_ON)
        return FAIL(error, "values=on needs the runtime library, which a freestanding build lacks");
    if (options->freestanding && options_use_probes(options))
        return FAIL(error,
                    "mode=probe needs the runtime library, which a freestanding build lacks");
    /* Samples of an instrumented program would mostly measure its counters.  */
    options->block_table &= !options_counted_into(options);
    return options->generate || options->use || options->guide || options->block_table ||
           FAIL(error, "nothing to do: give generate=DB, use=DB or block-table, as 'arcprof flags' "
                       "prints them");
}

/* A pattern matches any run of whole components of the path, so "vendor" or "*.pb.cc" need not
   know where the build runs.  */
static bool matches_any(const struct patterns *patterns, const char *file)
{
    for (size_t i = 0; i < patterns->count; i++) {
        const char *item = patterns->items[i];
        item += strncmp(item, "./", 2) == 0 ? 2 : 0;
        char *pattern = concat(item, *item && item[strlen(item) - 1] == '/' ? "*" : "", NULL);
        bool found = fnmatch(pattern, file, FNM_LEADING_DIR) == 0;
        char *absolute = *item == '/' ? lrealpath(file) : NULL;
        found |= absolute && fnmatch(pattern, absolute, FNM_LEADING_DIR) == 0;
        free(absolute);
        for (const char *slash = strchr(file, '/'); slash && !found; slash = strchr(slash + 1, '/'))
            found = fnmatch(pattern, slash + 1, FNM_LEADING_DIR) == 0;
        free(pattern);
        if (found)
            return true;
    }
    return false;
}

bool options_select_file(const struct options *options, const char *file)
{
    return (options->include.count == 0 || matches_any(&options->include, file)) &&
           !matches_any(&options->exclude, file);
}
