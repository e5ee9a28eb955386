/* What the subcommands share: the command line, errors and output.  */
#ifndef ARCPROF_TOOL_H
#define ARCPROF_TOOL_H

#include "passes/trace.h"
#include "profdb/store/database.h"

#include <getopt.h>
#include <inttypes.h>
#include <json-c/json.h>
#include <libiberty.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    EXIT_USAGE = 2
};

struct command {
    const char *name;
    const char *synopsis; /* What follows the name.  */
    const char *summary;
    const char *details;
    int (*run)(int argc, char **argv);
};

extern const struct command flags_command, merge_command, prune_command, show_command,
    check_command, diff_command, analyze_command, order_command, reset_command, pause_command,
    resume_command, lookup_command, sample_command, import_command, trace_command, annotate_command,
    report_command, export_command, optimize_command;

/* cli.c */

extern const struct command *current_command;

_Noreturn void die(const char *format, ...) __attribute__((format(printf, 1, 2)));
_Noreturn void usage_error(const char *format, ...) __attribute__((format(printf, 1, 2)));
void print_command_help(const struct command *command);

#define HELP_OPTION                                                                                \
    {                                                                                              \
        "help", no_argument, NULL, 'h'                                                             \
    }

/* getopt_long, with --help and wrong usage dealt with.  */
int next_option(int argc, char **argv, const char *letters, const struct option *options);
/* For a command whose only option is --json: whether it was given.  */
bool take_json_option(int argc, char **argv);
/* Checks the number of operands, and returns them.  */
char **take_operands(int argc, char **argv, int least, int most);
/* The value of OPTION, which was the last one read: a whole number from 1.  */
uint64_t positive_argument(const char *option);
uint64_t bounded_argument(const char *option, uint64_t most);

/* files.c */

/* An absolute PATH, or its tail if it lies under this folder.  */
const char *from_here(const char *path);
/* PATH made absolute, from the heap.  */
char *from_root(const char *path);

/* These end the program if they fail.  A loaded profile is in the canonical order.  */
struct profile load_profile(const char *path);
/* Before long work: PATH can be written, and is a profile if it is there.  */
void check_replaceable_profile(const char *path);
/* The folder that holds FILE, which must be writable.  */
int open_parent(const char *file);
void save_profile(struct profile *profile, const char *path);
void replace_file(const char *path, const void *data, size_t size);

/* draft.c */

struct draft {
    const char *path;
};

/* Sends standard output to PATH, unless that is null.  It must be none of INPUTS, which end with a
   null.  */
struct draft start_draft(const char *path, char *const *inputs);
void refuse_to_overwrite(const char *output, const char *input);
void finish_draft(const struct draft *draft);

/* output.c */

/* JSON must be UTF-8, and a file's name need not be: each stray byte becomes a question mark.  */
void replace_stray_bytes(char *text);
/* As UTF-8 on one line, from the heap.  */
char *printable(const char *text);

/* The name as the source spells it, from the heap.  */
char *demangled_name(const struct record *record);
/* Ends a line with the function's name and place.  */
void print_function(const struct record *record);

#define MORE_SAMPLES_ADVICE "sample for longer, or more often with --frequency; samples add up"

uint64_t count_samples(const struct profile *profile);
/* Whether all of its counts are estimates, and from too little.  */
bool has_too_few_samples(const struct profile *profile);

/* Something to list, by descending key.  */
struct ranked {
    double key;
    size_t index;
};

void sort_ranked(struct ranked *items, size_t count);

/* json.c */

void json_put_count(json_object *object, const char *key, uint64_t count);
void json_put_share(json_object *object, const char *key, double share);
void json_put_text(json_object *object, const char *key, const char *text);
json_object *json_text(const char *text);
void json_put_texts(json_object *object, const char *key, const struct paths *texts);
json_object *json_put_array(json_object *object, const char *key);
json_object *json_add_object(json_object *array);
/* Adds an object that identifies RECORD.  */
json_object *json_add_function(json_object *array, const struct record *record);
/* Prints and frees.  */
void json_print(json_object *object);

/* functions.c */

/* Those called NAME, or all if that is null; heaviest first, from the heap.  Ends the program if
   the profile from PATH has no such function.  */
struct ranked *choose_functions(const struct profile *profile, const char *path, const char *name,
                                size_t *count);
uint32_t blocks_that_ran(const struct graph *graph);
/* As the plugin would select them, if it had inlined nothing.  */
struct traces usual_traces(const struct graph *graph, const struct summary *summary);
void json_put_traces(json_object *function, const struct graph *graph,
                     const struct summary *summary);

#endif
