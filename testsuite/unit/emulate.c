/* The emulator against the processor: this program's own functions, and the C library's, are run by
   both.  A result that the emulator does not know reads as 0, and so differs.  */
#include "profdb/emulate/emulate.h"
#include "profdb/base/hash.h"
#include "testsuite/unit/support/check.h"
#include "testsuite/unit/support/random-graph.h"

#include <libiberty.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

#ifdef __x86_64__

typedef uint64_t function(uint64_t a, uint64_t b);

enum {
    PATH_LIMIT = 1 << 20
};

static struct emulator *emulator;
static struct visited *path[PATH_LIMIT];
static uint64_t stack[8192] __attribute__((aligned(16)));

static bool read_page(void *unused, uint64_t address, uint8_t *bytes)
{
    (void)unused;
    return process_vm_readv(getpid(), &(struct iovec){bytes, GUEST_PAGE_SIZE}, 1,
                            &(struct iovec){(void *)address, GUEST_PAGE_SIZE}, 1, 0) > 0;
}

static uint64_t busy_address;

static double frequency(void *unused, const void *file, uint64_t address)
{
    return file == unused && address == busy_address;
}

/* The function returns to address 0.  */
static bool find_code(void *unused, uint64_t address, struct guest_code *code)
{
    *code = (struct guest_code){1, UINT64_MAX, 0, unused};
    return address != 0;
}

static struct thread_state emulated(function *run, uint64_t a, uint64_t b, bool knows_thread)
{
    struct thread_state state = {
        {[RDI] = a, [RSI] = b, [RSP] = (uintptr_t)&stack[ARRAY_SIZE(stack) - 3]},
        (uintptr_t)run,
        0,
        0};
    __asm__("mov %%fs:0, %0" : "=r"(state.thread_pointer));
    state.thread_pointer *= knows_thread;
    emulate(emulator, &(struct guest){NULL, read_page, find_code, frequency}, &state, path,
            PATH_LIMIT);
    return state;
}

static uint64_t arithmetic(uint64_t a, uint64_t b)
{
    __extension__ unsigned __int128 wide = (unsigned __int128)a * b,
                                    both = (unsigned __int128)a << 64 | b;
    __extension__ __int128 product = (__int128)(int64_t)a * (int64_t)b;
    int32_t small;
    int64_t large;
    const uint64_t results[] = {a / (b | 1),
                                (uint32_t)a % ((uint32_t)b | 1),
                                (uint64_t)((int64_t)a / (int64_t)(b >> 9 | 2)),
                                (uint64_t)((int32_t)a % (int32_t)(b % 99 + 2)),
                                (uint64_t)((int8_t)a * (int16_t)b),
                                a << b % 64,
                                (uint32_t)a >> b % 32,
                                (uint64_t)((int32_t)a >> b % 32),
                                a << b % 64 | a >> -b % 64,
                                (uint8_t)(a >> 8) + (uint8_t)b,
                                (int64_t)a < (int64_t)b ? a : ~b,
                                (uint8_t)a > (uint8_t)b,
                                (int16_t)a <= (int16_t)b,
                                a >> b % 64 & 1,
                                a | UINT64_C(1) << b % 64,
                                (uint64_t)(wide >> 64),
                                (uint64_t)(product >> 64),
                                (uint64_t)((wide + both) >> 64),
                                (uint64_t)((wide - both) >> b % 64),
                                (uint64_t)(both / (b | 1)),
                                __builtin_bswap64(a),
                                (uint64_t)__builtin_clzll(a | 1),
                                (uint64_t)__builtin_ctzll(b | 256),
                                __builtin_add_overflow((int32_t)a, (int32_t)b, &small),
                                __builtin_mul_overflow((int64_t)a >> 31, (int64_t)b >> 31, &large)};
    return hash_bytes(0, results, sizeof results);
}

__attribute__((target("bmi,bmi2,lzcnt,popcnt,movbe"))) static uint64_t newer_arithmetic(uint64_t a,
                                                                                        uint64_t b)
{
    const uint64_t results[] = {a & (a - 1),
                                a & -a,
                                a ^ (a - 1),
                                ~a & b,
                                a << b % 64,
                                (uint64_t)((int64_t)a >> b % 64),
                                a >> 7 | a << 57,
                                a & ((UINT64_C(1) << b % 64) - 1),
                                (uint64_t)__builtin_popcountll(a),
                                (uint64_t)__builtin_clzll(b | 1)};
    return hash_bytes(0, results, sizeof results);
}

static uint64_t strings(uint64_t a, uint64_t b)
{
    char text[700], copy[700];
    size_t length = a % 600, at = b % (length + 1);
    memset(text, 'a' + (int)(b % 5), sizeof text);
    text[at] = 'x';
    text[length] = '\0';
    memcpy(copy, text, length + 1);
    memmove(copy + at / 2, copy + at, length + 1 - at);
    const char *found = strchr(text, 'x'), *last = strrchr(copy, 'x'),
               *end = memchr(copy, 0, length + 1);
    const uint64_t results[] = {strlen(copy),
                                strcmp(text, copy) < 0,
                                memcmp(text, copy, at) > 0,
                                strncmp(text, copy, at) == 0,
                                found ? (uint64_t)(found - text) : 1,
                                last ? (uint64_t)(last - copy) : 1,
                                (uint64_t)(end - copy)};
    return hash_bytes(0, results, sizeof results);
}

static int by_value(const void *a, const void *b)
{
    return *(const uint8_t *)a - *(const uint8_t *)b;
}

static uint64_t library(uint64_t a, uint64_t b)
{
    char *text = malloc(64 + a % 100);
    size_t length = (size_t)snprintf(text, 64, "%" PRIu64 " %s %x", a, "and", (unsigned)b);
    uint64_t read = strtoull(text, NULL, 10);
    qsort(text, length, 1, by_value);
    uint64_t hash = hash_bytes(read, text, length);
    free(text);
    return hash;
}

static uint64_t reals(uint64_t a, uint64_t b)
{
    double x = (double)(a % 100000) / 999, y = (double)(int32_t)b;
    float z = (float)x * 3 - (float)y;
    const double results[] = {x < y ? x : -y,   sqrt(x), fabs(y) + z, (double)(int64_t)(x * y),
                              (double)(a >> 1), x >= z,  floor(x),    log(x + 1),
                              exp(x / 9)};
    uint64_t bits[ARRAY_SIZE(results)];
    memcpy(bits, results, sizeof bits);
    return hash_bytes(0, bits, sizeof bits);
}

static function *tried;

static void agrees_with_processor(struct check *check)
{
    struct rng rng = {check->seed};
    uint64_t a = rng_next(&rng) >> rng_below(&rng, 4) * 15,
             b = rng_next(&rng) >> rng_below(&rng, 4) * 15;
    uint64_t wanted = tried(a, b);
    struct thread_state state = emulated(tried, a, b, true);
    check_that(check, !state.address && state.registers[RAX] == wanted, "it ended at %#" PRIx64,
               state.address);
}

/* As the C library has it for AVX-512: where two strings of up to B bytes first differ.  */
__asm__("first_difference:\n\tmov $-1, %eax\n\tbzhi %esi, %eax, %eax\n\tkmovd %eax, %k2\n\t"
        "vmovdqu8 (%rdi), %ymm17{%k2}{z}\n\tvpxorq %xmm16, %xmm16, %xmm16\n\t"
        "vpternlogd $0xde, 32(%rdi), %ymm16, %ymm17\n\tvptestmb %ymm17, %ymm17, %k1{%k2}\n\t"
        "vpcmpb $4, %ymm16, %ymm17, %k3{%k1}\n\tkortestd %k3, %k3\n\tmov $99, %eax\n\tjz 1f\n\t"
        "kmovd %k3, %eax\n\ttzcnt %eax, %eax\n1:\tret\n"
        "on_unknown:\n\tmovq %xmm3, %rax\n\ttest %rdi, %rdi\n\tcmovne %rdi, %rax\n\tcmp $1, "
        "%rax\n\tje 1f\n\tmov $7, %eax\n1:\tret\n"
        "never_known:\n\tmov $1, %eax\n\tcomiss %xmm0, %xmm1\n\tja its_target\n"
        "its_next:\n\tmov $2, %eax\nits_target:\n\tret\n"
        "with_canary:\n\tpush %rsi\n\tmov (%rsp), %rdx\n\tsub %fs:0x28, %rdx\n\tjne 1f\n\tpop "
        "%rax\n\tret\n1:\tud2\n"
        "with_system_call:\n\tmovq $1, (%rdi)\n\tmov $60, %eax\n\tsyscall\n\tret");
function first_difference, on_unknown, never_known, its_next, its_target, with_canary,
    with_system_call;

static void has_masks(struct check *check)
{
    static const char pair[] = "abcdefghijklmnopqrstuvwxyz012345abcdefghiJklmnopqrstuvwxyz012345";
    CHECK_EQUAL(check, emulated(first_difference, (uintptr_t)pair, 20, true).registers[RAX], 9);
    CHECK_EQUAL(check, emulated(first_difference, (uintptr_t)pair, 9, true).registers[RAX], 99);
}

static void knows_its_limits(struct check *check)
{
    CHECK(check, emulated(on_unknown, 0, 0, true).address != 0);
    CHECK_EQUAL(check, emulated(on_unknown, 5, 0, true).registers[RAX], 7);
    CHECK_EQUAL(check, emulated(on_unknown, 0, 0, true).registers[RAX], 7);
    CHECK_EQUAL(check, emulated(with_canary, 0, 5, false).registers[RAX], 5);
    uint64_t untouched = 0;
    CHECK(check, emulated(with_system_call, (uintptr_t)&untouched, 0, true).address != 0);
    CHECK_EQUAL(check, untouched, 0);
}

static void goes_the_busy_way(struct check *check)
{
    busy_address = (uintptr_t)its_next;
    CHECK_EQUAL(check, emulated(never_known, 0, 0, true).registers[RAX], 2);
    busy_address = (uintptr_t)its_target;
    struct thread_state state = emulated(never_known, 0, 0, true);
    CHECK_EQUAL(check, state.registers[RAX], 1);
    CHECK_EQUAL(check, state.address, 0);
}

int main(void)
{
    static const struct {
        const char *name;
        function *run;
    } functions[] = {{"emulate: arithmetic", arithmetic},
                     {"emulate: strings", strings},
                     {"emulate: the C library", library},
                     {"emulate: floating point", reals},
                     {"emulate: BMI", newer_arithmetic}};
    struct check_suite suite = {0};
    emulator = emulator_create();
    for (size_t i = 0; i < ARRAY_SIZE(functions) - !__builtin_cpu_supports("bmi2"); i++) {
        tried = functions[i].run;
        check_run_seeds(&suite, functions[i].name, agrees_with_processor, 1000);
    }
    check_run(&suite, "emulate: AVX-512's masks", has_masks);
    check_run(&suite, "emulate: what is unknown, and system calls", knows_its_limits);
    check_run(&suite, "emulate: a branch that is never known", goes_the_busy_way);
    emulator_free(emulator);
    return check_exit_status(&suite);
}

#else

int main(void)
{
    return puts("UNSUPPORTED: emulate: the processor is not x86-64") < 0;
}

#endif
