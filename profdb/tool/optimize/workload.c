#include "profdb/tool/optimize/workload.h"

#include "profdb/tool/cli.h"
#include "profdb/tool/optimize/processes.h"

#include <libiberty.h>
#include <math.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static regex_t compile_pattern(const char *pattern)
{
    regex_t compiled;
    int fault = regcomp(&compiled, pattern, REG_EXTENDED | REG_NEWLINE);
    char reason[100] = "it must have one group in parentheses, for the number";
    if (fault)
        regerror(fault, &compiled, reason, sizeof reason);
    if (fault || !compiled.re_nsub)
        usage_error("bad pattern '%s': %s", pattern, reason);
    return compiled;
}

void choose_figure(struct workload *workload, enum metric metric, const char *pattern)
{
    if (workload->pattern)
        usage_error("only one of --rate and --cost can be given, and once");
    regex_t compiled = compile_pattern(pattern);
    regfree(&compiled);
    workload->metric = metric;
    workload->pattern = pattern;
}

/* With any commas between its thousands.  */
static double number_in(char *line, regmatch_t group)
{
    char *end = line;
    for (regoff_t i = group.rm_so; i < group.rm_eo; i++)
        if (line[i] != ',')
            *end++ = line[i];
    *end = '\0';
    return strtod(line, NULL);
}

/* From the last line that matches, as earlier ones may report progress.  */
static bool read_figure(const char *log, const char *pattern, double *figure)
{
    regex_t compiled = compile_pattern(pattern);
    regmatch_t groups[2];
    FILE *file = fopen(log, "re");
    char *line = NULL;
    *figure = 0;
    for (size_t capacity = 0; file && getline(&line, &capacity, file) > 0;)
        for (char *rest = line, *part; (part = strtok_r(rest, "\r\n", &rest));)
            if (regexec(&compiled, part, ARRAY_SIZE(groups), groups, 0) == 0)
                *figure = number_in(part, groups[1]);
    free(line);
    if (file)
        fclose(file);
    regfree(&compiled);
    if (*figure > 0 && isfinite(*figure))
        return true;
    show_output(log);
    complain("the command printed no number above 0 that matches '%s'", pattern);
    return false;
}

bool measure(const struct workspace *workspace, struct workload *workload, const char *command,
             const char *progress, double *value)
{
    bool ran = start_server(workspace, &workload->server) &&
               run_command(workspace, command, progress, value) &&
               (!workload->pattern || read_figure(workspace->log, workload->pattern, value));
    ran &= stop_server(workspace, &workload->server);
    if (workload->metric == SERVER_TIME)
        *value = workload->server.seconds;
    return ran;
}
