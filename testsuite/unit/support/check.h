/* Named checks for unit tests.  Each prints one line, "PASS: name" or "FAIL: name: detail".  */
#ifndef ARCPROF_CHECK_H
#define ARCPROF_CHECK_H

#include <inttypes.h>
#include <stdbool.h>
#include <stdint.h>

struct check {
    const char *name;
    bool seeded;
    uint64_t seed;
    bool failed;
};

struct check_suite {
    unsigned n_failed;
};

/* Runs BODY as the check called NAME.  */
void check_run(struct check_suite *suite, const char *name, void (*body)(struct check *));

/* Runs BODY with each seed from 1 to N_SEEDS in check->seed, and stops at the first failure.  */
void check_run_seeds(struct check_suite *suite, const char *name, void (*body)(struct check *),
                     unsigned n_seeds);

/* What main should return.  */
int check_exit_status(const struct check_suite *suite);

/* Fails CHECK unless OK, and returns OK.  Only a check's first failure is printed.  */
bool check_that(struct check *check, bool ok, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

bool check_range(struct check *check, uint64_t value, uint64_t low, uint64_t high, const char *text,
                 int line);
bool check_equal(struct check *check, uint64_t value, uint64_t expected, const char *text,
                 int line);

#define CHECK(check, condition) check_that(check, condition, "line %d: %s", __LINE__, #condition)
#define CHECK_EQUAL(check, value, expected) check_equal(check, value, expected, #value, __LINE__)
#define CHECK_RANGE(check, value, low, high) check_range(check, value, low, high, #value, __LINE__)

#endif
