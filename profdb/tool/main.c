/* The arcprof command: choosing the subcommand.  */
#include "profdb/tool/cli.h"
#include "profdb/tool/commands/commands.h"
#include "profdb/tool/optimize/interception.h"

#include <errno.h>
#include <libiberty.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct command *const commands[] = {
    &optimize_command, &exec_command,     &flags_command,  &merge_command,  &prune_command,
    &show_command,     &annotate_command, &report_command, &export_command, &check_command,
    &diff_command,     &analyze_command,  &order_command,  &sample_command, &import_command,
    &lookup_command,   &trace_command,    &reset_command,  &pause_command,  &resume_command,
};

static void print_help(FILE *stream)
{
    fputs("usage: arcprof COMMAND [ARGUMENT...]\n\n"
          "Profile-guided optimisation for GCC:\n\n"
          "  gcc -O2 *.c -o app $(arcprof flags generate app.profdb)\n"
          "  ./app typical-input\n"
          "  gcc -O2 *.c -o app $(arcprof flags use app.profdb)\n\n",
          stream);
    for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
        fprintf(stream, "  %-10s%s\n", commands[i]->name, commands[i]->summary);
    fputs("\nA DB is the folder in which runs accumulate, or the file that merge writes.\n"
          "'arcprof COMMAND --help' says more.\n",
          stream);
}

static const struct command *find_command(const char *name)
{
    for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
        if (strcmp(commands[i]->name, name) == 0)
            return commands[i];
    usage_error("unknown command '%s'", name);
}

static int run(int argc, char **argv)
{
    if (argc < 2) {
        print_help(stderr);
        return EXIT_USAGE;
    }
    if (strcmp(argv[1], AS_COMPILER) == 0 && argc > 3)
        run_as_compiler(argv[2], argv + 3);
    if (strcmp(argv[1], "--version") == 0) {
        puts("arcprof " ARCPROF_VERSION);
        return EXIT_SUCCESS;
    }
    if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") || !strcmp(argv[1], "help")) {
        if (argc > 2)
            print_command_help(find_command(argv[2]));
        else
            print_help(stdout);
        return EXIT_SUCCESS;
    }
    current_command = find_command(argv[1]);
    /* getopt starts its messages with this.  */
    argv[1] = "arcprof";
    return current_command->run(argc - 1, argv + 1);
}

int main(int argc, char **argv)
{
    xmalloc_set_program_name("arcprof");
    /* Even if the caller ignores it: a closed pipe ends a listing quietly.  */
    signal(SIGPIPE, SIG_DFL);
    int status = run(argc, argv);
    if (fflush(stdout) != 0 || ferror(stdout))
        die("cannot write the output: %s", strerror(errno));
    return status;
}
