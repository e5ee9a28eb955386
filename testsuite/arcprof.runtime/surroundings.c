/* Programs that change their surroundings after start-up, and then need new slots.  */
#include "work.h"

#include <grp.h>
#include <sys/resource.h>

enum {
    NOBODY = 65534
};

/* 4 * FEW steps.  */
OPAQUE static void work_everywhere(void)
{
    work(FEW);
    run_crowd(2, work, FEW);
    pid_t child = fork();
    if (child == 0) {
        work(FEW);
        _exit(0);
    }
    wait_for(child);
}

static void moved(void)
{
    REQUIRE(chdir("/") == 0);
    work_everywhere();
}

static void jailed(void)
{
    REQUIRE(chroot("jail") == 0 && chdir("/") == 0);
    work_everywhere();
}

static void demoted(void)
{
    REQUIRE(setgroups(0, NULL) == 0 && setgid(NOBODY) == 0 && setuid(NOBODY) == 0);
    work_everywhere();
}

static void closed_descriptors(void)
{
    REQUIRE(close_range(0, ~0U, 0) == 0);
    work_everywhere();
}

static void no_descriptors(void)
{
    REQUIRE(setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, 0}) == 0);
    work_everywhere();
}

static void cleared_environment(void)
{
    REQUIRE(clearenv() == 0);
    work_everywhere();
}

static void print_next_descriptor(void)
{
    work_everywhere();
    printf("%d\n", dup(STDOUT_FILENO));
}

static void set_uid(void)
{
    REQUIRE(getuid() != geteuid());
    work_everywhere();
}

RUN_CASES(CASE(moved), CASE(jailed), CASE(demoted), CASE(closed_descriptors), CASE(no_descriptors),
          CASE(cleared_environment), CASE(print_next_descriptor), CASE(set_uid))
