/* Programs that need, or forbid, what a profiler might take.  */
#include "work.h"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stddef.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#ifdef CONFINES
#define ALLOW(call)                                                                                \
    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_##call, 0, 1),                                         \
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)
#define CONFINE_TO(...)                                                                            \
    do {                                                                                           \
        static struct sock_filter rules[] = {                                                      \
            BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)), __VA_ARGS__,    \
            ALLOW(exit_group), BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS)};               \
        REQUIRE(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);                                      \
        REQUIRE(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER,                                         \
                      &(struct sock_fprog){LENGTH(rules), rules}) == 0);                           \
    } while (0)

static void confined_alone(void)
{
    CONFINE_TO(ALLOW(exit));
    work(FEW);
    exit(0);
}

static void confined_with_threads(void)
{
    CONFINE_TO(ALLOW(brk), ALLOW(getrandom), ALLOW(mmap), ALLOW(mprotect), ALLOW(munmap),
               ALLOW(madvise), ALLOW(clone), ALLOW(clone3), ALLOW(rseq), ALLOW(set_robust_list),
               ALLOW(rt_sigaction), ALLOW(rt_sigprocmask), ALLOW(futex), ALLOW(exit));
    run_crowd(100, work, FEW);
}

RUN_CASES(CASE(confined_alone), CASE(confined_with_threads))
#else

/* The slots of these threads are not all mapped at start-up.  */
static void locked(void)
{
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 1 << 15);
    pthread_setattr_default_np(&small);
    REQUIRE(mlockall(MCL_CURRENT | MCL_FUTURE) == 0);
    run_crowd(40, work, FEW);
}

static void uses_gs(void)
{
#ifdef __x86_64__
    static int memory[1024] = {7};
    const int set_gs = 0x1001;
    REQUIRE(syscall(SYS_arch_prctl, set_gs, memory) == 0);
    run_crowd(2, work, FEW);
    REQUIRE(*(volatile int __seg_gs *)0 == 7 && !memcmp(memory + 1, memory + 2, 4000));
#endif
}

static void keeps_signals(void)
{
    struct sigaction action;
    for (int number = 1; number < 32; number++)
        REQUIRE(sigaction(number, NULL, &action) == 0 && !(action.sa_flags & SA_SIGINFO));
    work(FEW);
}

RUN_CASES(CASE(locked), CASE(uses_gs), CASE(keeps_signals))
#endif
