/* The subcommands.  main.c lists them, and each has a file of its name here.  */
#ifndef ARCPROF_TOOL_COMMANDS_COMMANDS_H
#define ARCPROF_TOOL_COMMANDS_COMMANDS_H

#include "profdb/tool/cli.h"

extern const struct command flags_command, merge_command, prune_command, show_command,
    check_command, diff_command, analyze_command, order_command, reset_command, pause_command,
    resume_command, lookup_command, sample_command, import_command, trace_command, annotate_command,
    report_command, export_command, optimize_command, exec_command;

#endif
