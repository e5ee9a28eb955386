/* SPDX-License-Identifier: MIT-0

   The thread-local word that holds a thread's delta.

   If a library asked for static TLS, it would use up a reserve that the program's own libraries may
   need.  So this takes what the loader gives unasked: static TLS for all that come with the
   program, and through a TLS descriptor for the first few that dlopen loads.  */
#include "runtime/runtime.h"

__attribute__((visibility("hidden"), used)) _Thread_local uintptr_t __arcprof_delta;

#if defined __x86_64__ || defined __aarch64__

struct lookup {
    intptr_t offset;
    const intptr_t *descriptor;
};

__attribute__((visibility("hidden"))) struct lookup arcprof_look_up_delta(void);

__asm__(".pushsection .text\n.p2align 2\n.globl arcprof_look_up_delta\n"
        ".hidden arcprof_look_up_delta\n.type arcprof_look_up_delta, %function\n"
        "arcprof_look_up_delta:\n.cfi_startproc\n"
#ifdef __x86_64__
        "leaq __arcprof_delta@tlsdesc(%rip), %rax\npushq %rax\n.cfi_adjust_cfa_offset 8\n"
        "call *__arcprof_delta@tlscall(%rax)\npopq %rdx\n.cfi_adjust_cfa_offset -8\n"
#else
        "stp x29, x30, [sp, -16]!\n.cfi_adjust_cfa_offset 16\n.cfi_offset x30, -8\n"
        "adrp x0, :tlsdesc:__arcprof_delta\nldr x1, [x0, #:tlsdesc_lo12:__arcprof_delta]\n"
        "add x0, x0, #:tlsdesc_lo12:__arcprof_delta\nmov x2, x0\n"
        ".tlsdesccall __arcprof_delta\nblr x1\nmov x1, x2\n"
        "ldp x29, x30, [sp], 16\n.cfi_adjust_cfa_offset -16\n.cfi_restore x30\n"
#endif
        "ret\n.cfi_endproc\n.size arcprof_look_up_delta, . - arcprof_look_up_delta\n.popsection");

/* The linker may have put the offset in the descriptor's place.  Otherwise the descriptor's second
   word is the offset itself for static TLS, and a pointer for dynamic.  */
intptr_t arcprof_delta_offset(bool is_surely_static, bool came_with_program)
{
    (void)came_with_program;
    struct lookup found = arcprof_look_up_delta();
    return is_surely_static || (intptr_t)found.descriptor == found.offset ||
                   found.descriptor[1] == found.offset
               ? found.offset
               : 0;
}

#else

/* Static TLS lies beside the thread pointer.  */
static const intptr_t farthest_static_word = 1 << 16;

intptr_t arcprof_delta_offset(bool is_surely_static, bool came_with_program)
{
    if (!is_surely_static && !(came_with_program && !arcprof_lock_kind()))
        return 0;
    intptr_t offset = (char *)&__arcprof_delta - (char *)__builtin_thread_pointer();
    return is_surely_static || (offset > -farthest_static_word && offset < farthest_static_word)
               ? offset
               : 0;
}

#endif
