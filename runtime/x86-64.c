/* SPDX-License-Identifier: MIT-0

   The entry points that instrumented code for x86-64 reaches from inline assembly.  Since the
   compiler sees no call there, a leaf function stays a leaf and keeps its arguments in their
   registers.  */
#include "runtime/runtime.h"

#ifdef __x86_64__

#include <asm/prctl.h>
#include <cpuid.h>
#include <sys/syscall.h>

/* Not libc's syscall, which sets errno and so needs TLS.  */
static long arch_prctl(long code, uintptr_t argument)
{
    long result = SYS_arch_prctl;
    __asm__ volatile("syscall" : "+a"(result) : "D"(code), "S"(argument) : "rcx", "r11", "memory");
    return result;
}

/* A static program runs its IFUNC resolvers before it has TLS, and they look for their delta. Point
   %fs so that they read a zero, until libc sets it properly.  */
__attribute__((used, target("general-regs-only"))) static void lend_tls(void)
{
    static uintptr_t zero;
    uintptr_t base = 0;
    if (arch_prctl(ARCH_GET_FS, (uintptr_t)&base) == 0 && base == 0)
        arch_prctl(ARCH_SET_FS, (uintptr_t)&zero);
}

/* Room for the x87, SSE, AVX and AVX-512 state in XSAVE's standard form, and their mask.  */
enum {
    VECTOR_STATE_SIZE = 2688,
    VECTOR_STATE_MASK = 0xe7,
    /* Bytes: where its header lies.  */
    HEADER_START = 512,
    HEADER_END = 576
};

/* CPUID is slow in a virtual machine, so it runs once.  */
__attribute__((target("general-regs-only"))) static bool has_xsave(void)
{
    static _Atomic unsigned features;
    if (!features) {
        unsigned a, b, c, d;
        __cpuid(1, a, b, c, d);
        features = c | 1;
    }
    return features & bit_OSXSAVE;
}

__attribute__((noinline, target("general-regs-only"))) static uintptr_t attach_keeping_vectors(void)
{
    uintptr_t delta;
    struct {
        _Alignas(64) volatile uint64_t words[VECTOR_STATE_SIZE / 8];
    } state;
    if (has_xsave()) {
        /* XRSTOR wants the header's reserved bytes clear, and XSAVE does not write them.  */
        for (unsigned i = HEADER_START / 8; i < HEADER_END / 8; i++)
            state.words[i] = 0;
        __asm__ volatile("xsave64 %0" : "+m"(state) : "a"(VECTOR_STATE_MASK), "d"(0));
        delta = __arcprof_find_delta();
        __asm__ volatile("xrstor64 %0" : : "m"(state), "a"(VECTOR_STATE_MASK), "d"(0));
    } else {
        __asm__ volatile("fxsave64 %0" : "=m"(state));
        delta = __arcprof_find_delta();
        __asm__ volatile("fxrstor64 %0" : : "m"(state));
    }
    return delta;
}

__attribute__((used, target("general-regs-only"))) static uintptr_t find_delta(void)
{
    uintptr_t delta = arcprof_known_delta();
    return delta ? delta : attach_keeping_vectors();
}

/* NAME runs the instructions CALL and changes no register but the flags.  Its caller has moved the
   stack pointer down past the 128 bytes of its red zone and pushed N_WORDS arguments, which the
   unwind information allows for.  The last of them is at 16(%rbp).  */
#define PRESERVING_ENTRY(name, n_words, call)                                                      \
    __asm__(".pushsection .text\n.set .Lframe, 136 + 8 * " #n_words "\n"                           \
            ".globl " name "\n.hidden " name "\n.type " name ", @function\n" name ":\n"            \
            ".cfi_startproc\n.cfi_def_cfa_offset .Lframe\n.cfi_offset %rip, -.Lframe\n"            \
            "pushq %rbp\n.cfi_def_cfa_offset .Lframe + 8\n.cfi_offset %rbp, -.Lframe - 8\n"        \
            "movq %rsp, %rbp\n.cfi_def_cfa_register %rbp\n"                                        \
            ".irp r, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11\npushq %\\r\n.endr\n"               \
            "andq $-16, %rsp\n" call "\nleaq -72(%rbp), %rsp\n"                                    \
            ".irp r, r11, r10, r9, r8, rdi, rsi, rdx, rcx, rax\npopq %\\r\n.endr\n"                \
            "popq %rbp\n.cfi_def_cfa %rsp, .Lframe\nret\n"                                         \
            ".cfi_endproc\n.size " name ", . - " name "\n.popsection")

PRESERVING_ENTRY("__arcprof_before_resolver", 0, "call lend_tls");
/* The result replaces the last argument.  */
PRESERVING_ENTRY("__arcprof_find_delta_preserving", 1, "call find_delta\nmovq %rax, 16(%rbp)");
PRESERVING_ENTRY("__arcprof_capture_value_preserving", 2,
                 "movq 24(%rbp), %rdi\nmovq 16(%rbp), %rsi\n"
                 "call __arcprof_capture_value\nmovq %rax, 16(%rbp)");

#endif
