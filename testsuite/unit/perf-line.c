/* The lines of "perf script", with the choices of fields that people make.  */
#include "profdb/sample/perf-line.h"
#include "testsuite/unit/support/check.h"

#include <libiberty.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *line;
    int process;
    uint64_t period, address;
    const char *symbol, *file;
} samples[] = {
    {"   lua  812  51.250: 250000 cpu-clock:u:  55d0a1 run+0x1f (/bin/lua)", 812, 250000, 0x55d0a1,
     "run", "/bin/lua"},
    {"Web Content 7/9 [003] 51.250: 9 cycles:ppp: 4011 f<int, 2>+0x1f (/my apps/a (deleted))", 7, 9,
     0x4011, "f<int, 2>", "/my apps/a (deleted)"},
    {"dd 40 1.5: cycles: ffffffff81000000 [unknown] ([kernel.kallsyms])", 40, 0,
     UINT64_C(0xffffffff81000000), NULL, "[kernel.kallsyms]"},
    {"   812  401136", 812, 0, 0x401136, NULL, NULL},
    {"  401136", ANY_PROCESS, 0, 0x401136, NULL, NULL},
    {"  401136 add32+0x1f", ANY_PROCESS, 0, 0x401136, "add32", NULL},
    {"  401136 add32", ANY_PROCESS, 0, 0x401136, NULL, NULL},
    {"\t             a19 main+0x1f (/bin/lua)", ANY_PROCESS, 0, 0xa19, "main", "/bin/lua"},
    {"              dd   812            c01136", 812, 0, 0xc01136, NULL, NULL},
    {"cc1 812 1.5: cycles:            e01136 add+0x1f", 812, 0, 0xe01136, "add", NULL},
    {"812 10007 branches:u: 401136", 812, 10007, 0x401136, NULL, NULL}};

static bool same_text(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static void fields_are_told_apart(struct check *check)
{
    for (unsigned i = 0; i < ARRAY_SIZE(samples); i++) {
        char *line = xstrdup(samples[i].line);
        struct perf_fields got = perf_take_fields(line, false);
        check_that(check,
                   got.process == samples[i].process && got.period == samples[i].period &&
                       got.has_address && got.address == samples[i].address &&
                       same_text(got.symbol, samples[i].symbol) &&
                       (!got.symbol || got.offset == 0x1f) && same_text(got.file, samples[i].file),
                   "%s", samples[i].line);
        free(line);
    }
}

static void stack_is_cut_off(struct check *check)
{
    char line[] = "5 4020 0x4010/0x4020/P/-/-/19/  0x30(/my apps/a)/0x40(/b)/M/-/-/1/COND";
    struct sample sample = {0};
    perf_take_branches(line, &sample);
    CHECK(check, strcmp(line, "5 4020 ") == 0);
    CHECK_EQUAL(check, sample.n_branches, 2);
    CHECK(check, sample.branches[0].from == 0x4010 && sample.branches[0].to == 0x4020);
    CHECK(check, sample.branches[1].from == 0x30 && sample.branches[1].to == 0x40);
}

int main(void)
{
    struct check_suite suite = {0};
    check_run(&suite, "perf's fields are told apart", fields_are_told_apart);
    check_run(&suite, "a branch stack is cut off its line", stack_is_cut_off);
    return check_exit_status(&suite);
}
