/* Interposes the function NAME, and passes each call on to the next definition.  For x86-64.  */
#ifndef NAME
#define NAME "function"
#endif
#define _GNU_SOURCE 1
#include <dlfcn.h>

static void *next __attribute__((used));

__attribute__((constructor)) static void find_next(void)
{
    next = dlsym(RTLD_NEXT, NAME);
}

__asm__(".pushsection .text\n.globl " NAME "\n.type " NAME ", @function\n" NAME
        ": jmp *next(%rip)\n.popsection");
