#include "testsuite/unit/support/check.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static void conclude(struct check_suite *suite, const struct check *check)
{
    if (check->failed)
        suite->n_failed++;
    else
        printf("PASS: %s\n", check->name);
    /* If the next check crashes, the lines so far show which it was.  */
    fflush(stdout);
}

void check_run(struct check_suite *suite, const char *name, void (*body)(struct check *))
{
    struct check check = {.name = name};
    body(&check);
    conclude(suite, &check);
}

void check_run_seeds(struct check_suite *suite, const char *name, void (*body)(struct check *),
                     unsigned n_seeds)
{
    struct check check = {.name = name, .seeded = true};
    for (check.seed = 1; check.seed <= n_seeds && !check.failed; check.seed++)
        body(&check);
    conclude(suite, &check);
}

int check_exit_status(const struct check_suite *suite)
{
    return suite->n_failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

bool check_that(struct check *check, bool ok, const char *format, ...)
{
    if (ok || check->failed)
        return ok;
    check->failed = true;

    printf("FAIL: %s: ", check->name);
    if (check->seeded)
        printf("seed %" PRIu64 ": ", check->seed);
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
    putchar('\n');
    return false;
}

bool check_range(struct check *check, uint64_t value, uint64_t low, uint64_t high, const char *text,
                 int line)
{
    return check_that(check, low <= value && value <= high,
                      "line %d: %s is %" PRIu64 ", not from %" PRIu64 " to %" PRIu64, line, text,
                      value, low, high);
}

bool check_equal(struct check *check, uint64_t value, uint64_t expected, const char *text, int line)
{
    return check_that(check, value == expected, "line %d: %s is %" PRIu64 ", not %" PRIu64, line,
                      text, value, expected);
}
