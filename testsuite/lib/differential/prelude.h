/* What each unit of a generated program starts with, in C or in C++.  */
#include "driver.h"

#include <setjmp.h>
#include <string.h>

#define NOINLINE __attribute__((noinline))
/* A function that leaves by a tail call adds nothing to the depth that the driver reports.  */
#define TAIL_CALLER __attribute__((no_instrument_function))

typedef U helper_type(U x, U n, U k);
typedef unsigned vector __attribute__((vector_size(16)));
typedef U wide_vector __attribute__((vector_size(32)));

/* One is returned in registers, and the other in memory.  */
struct pair {
    U first, last;
};
struct record {
    U first, middle[4], last;
};

static inline void note(U value)
{
    trail = trail * 3 + value;
}

static inline void release(U *held)
{
    note(*held);
}

static NOINLINE void leap(jmp_buf landing)
{
    longjmp(landing, 1);
}

#ifdef __cplusplus
struct guard {
    U held;
    ~guard()
    {
        note(held);
    }
};
struct adder {
    virtual U combine(U a, U b)
    {
        return a + b;
    }
};
struct divider : adder {
    U combine(U a, U b) override
    {
        return a / b;
    }
};
#define CATCHING(statement)                                                                        \
    try {                                                                                          \
        statement;                                                                                 \
    } catch (U thrown) {                                                                           \
        note(thrown);                                                                              \
    }
#else
#define CATCHING(statement) statement
#endif

/* Older GCCs drop an asm goto whose outputs are unused, unless it is volatile.  */
#define ASM_GOTO __asm__ volatile goto
#define NEVER_JUMP(label) ASM_GOTO("" : : : : label)
#define HIDE(v) __asm__("" : "+r"(v))
#define BARRIER(v) __asm__ volatile("" : : "g"(v) : "memory")

/* Assembly, and the same in C for the other targets.  */
/* clang-format off */
#ifdef __x86_64__
#define JUMP_IF_ODD(v, label) \
    ASM_GOTO("testb $1, %b0; jnz %l[" #label "]" : : "q"(v) : "cc" : label)
#define JUMP_EITHER(v, one, other) \
    ASM_GOTO("testb $1, %b0; jnz %l[" #one "]; testb $2, %b0; jnz %l[" #other "]" \
             : : "q"(v) : "cc" : one, other)
#define BUMP_AND_JUMP(v, label) \
    ASM_GOTO("inc %0; testb $1, %b0; jnz %l[" #label "]" : "+q"(v) : : "cc" : label)
#define SET_AND_JUMP(v, from, label) \
    ASM_GOTO("testb $2, %b1; lea 3(%1), %0; jnz %l[" #label "]" : "=r"(v) : "q"(from) : "cc" : label)
#define ROTATE(v) __asm__("rol $7, %0" : "+rm"(v) : : "cc")
#define BUMP_IF_ODD(v) __asm__("testb $1, %b0; jz .Leven%=; inc %0; .Leven%=:" : "+q"(v) : : "cc")
#define FLIP(v) __asm__ volatile("mov %0, %%rbx; not %%rbx; mov %%rbx, %0" : "+r"(v) : : "rbx", "r12")
#define ADD_WITH_CARRY(v) \
    ({ unsigned char carry; __asm__("add %0, %0" : "+r"(v), "=@ccc"(carry)); if (carry) v += 9; })
#else
#define JUMP_IF_ODD(v, label) if (v & 1) goto label
#define JUMP_EITHER(v, one, other) if (v & 1) goto one; else if (v & 2) goto other
#define BUMP_AND_JUMP(v, label) if (++v & 1) goto label
#define SET_AND_JUMP(v, from, label) if (((v = from + 3) - 3) & 2) goto label
#define ROTATE(v) (v = v << 7 | v >> 57)
#define BUMP_IF_ODD(v) (v += v & 1)
#define FLIP(v) (v = ~v)
#define ADD_WITH_CARRY(v) (v = v * 2 + (v >> 63) * 9)
#endif
/* clang-format on */
