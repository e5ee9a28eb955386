#include "profdb/tool/cli.h"

#include <errno.h>
#include <inttypes.h>
#include <libiberty.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const struct command *current_command;

void die(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "arcprof: %s\n", xvasprintf(format, arguments));
    va_end(arguments);
    exit(EXIT_FAILURE);
}

unsigned complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = xvasprintf(format, arguments);
    va_end(arguments);
    fprintf(stderr, "arcprof: %s\n", text);
    free(text);
    return 1;
}

static _Noreturn void exit_with_usage(void)
{
    if (current_command)
        fprintf(stderr, "usage: arcprof %s %s\n", current_command->name, current_command->synopsis);
    else
        fputs("'arcprof --help' lists the commands\n", stderr);
    exit(EXIT_USAGE);
}

void usage_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "arcprof: %s\n", xvasprintf(format, arguments));
    va_end(arguments);
    exit_with_usage();
}

void print_command_help(const struct command *command)
{
    printf("usage: arcprof %s %s\n\n%s.\n\n%s", command->name, command->synopsis, command->summary,
           command->details);
}

int next_option(int argc, char **argv, const char *letters, const struct option *options)
{
    int option = getopt_long(argc, argv, letters, options, NULL);
    if (option == '?')
        exit_with_usage();
    if (option == 'h') {
        print_command_help(current_command);
        exit(EXIT_SUCCESS);
    }
    return option;
}

bool take_json_option(int argc, char **argv)
{
    static const struct option options[] = {{"json", no_argument, NULL, 'j'}, HELP_OPTION, {0}};
    bool json = false;
    while (next_option(argc, argv, "h", options) != -1)
        json = true;
    return json;
}

char **take_operands(int argc, char **argv, int least, int most)
{
    if (argc - optind < least)
        usage_error("too few arguments");
    if (argc - optind > most)
        usage_error("unexpected argument '%s'", argv[optind + most]);
    return argv + optind;
}

uint64_t positive_argument(const char *option)
{
    errno = 0;
    uint64_t number = strtoull(optarg, NULL, 10);
    if (errno || number == 0 || optarg[strspn(optarg, "0123456789")])
        usage_error("%s takes a whole number from 1 to %" PRIu64 ", not '%s'", option, UINT64_MAX,
                    optarg);
    return number;
}

uint64_t bounded_argument(const char *option, uint64_t most)
{
    uint64_t number = positive_argument(option);
    if (number > most)
        usage_error("%s takes at most %" PRIu64, option, most);
    return number;
}
