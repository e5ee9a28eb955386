#include "profdb/sample/perf-names.h"

#include "profdb/sample/recording.h"

#include <fnmatch.h>
#include <libiberty.h>
#include <stdlib.h>
#include <string.h>

/* An event's name may stand in its PMU's slashes, and be followed by terms and modifiers.  */
#define NAMED(names) "?(+([a-z0-9_])/)@(" names ")?([:/,]*)"

/* With Intel's, AMD's and Arm's own names, and the raw codes that guides to AutoFDO give.  */
static const struct {
    const char *pattern;
    double instructions;
} events[] = {
    {NAMED("cpu-clock|task-clock"), INSTRUCTIONS_PER_NANOSECOND},
    {NAMED("?(cpu[-_]|ref-)cycles|cpu_clk_unhalted.+([a-z_])|ls_not_halted_cyc|r?(00)3c|r?(00)76"),
     INSTRUCTIONS_PER_CYCLE},
    {"ibs_op/*", INSTRUCTIONS_PER_CYCLE},
    {NAMED("instructions|inst_retired?(.any|.any_p|.prec_dist)|ex_ret_instr|r?(00|01)c0"), 1},
    {NAMED("branches|branch-instructions|br_retired|br_inst_retired[.:]@(near_taken|all_branches)|"
           "ex_ret_brn?(_tkn)|"
           "branch-brs|r?(00|20)c4|event=0xc4"),
     INSTRUCTIONS_PER_BRANCH},
    {NAMED("br_inst_retired_near_taken"), INSTRUCTIONS_PER_BRANCH},
};

double instructions_per_event(const char *event)
{
    for (size_t i = 0; i < ARRAY_SIZE(events); i++)
        if (fnmatch(events[i].pattern, event, FNM_EXTMATCH | FNM_CASEFOLD) == 0)
            return events[i].instructions;
    return 0;
}

bool keeps_every_branch(const char *filter)
{
    char *own = xstrndup(filter, strcspn(filter, ","));
    bool keeps = fnmatch("?(*[|])ANY?([|]*)", own, FNM_EXTMATCH) == 0 && !strstr(own, "CALL_STACK");
    free(own);
    return keeps;
}
