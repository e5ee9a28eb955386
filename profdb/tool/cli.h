/* The command line, and the errors that end the program.  */
#ifndef ARCPROF_TOOL_CLI_H
#define ARCPROF_TOOL_CLI_H

#include <getopt.h>
#include <stdbool.h>
#include <stdint.h>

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

extern const struct command *current_command;

_Noreturn void die(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* The same, but it goes on.  Returns 1, for a count of faults.  */
unsigned complain(const char *format, ...) __attribute__((format(printf, 1, 2)));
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

#endif
